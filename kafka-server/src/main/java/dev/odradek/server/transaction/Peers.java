package dev.odradek.server.transaction;

import dev.odradek.network.HostPort;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import io.netty.channel.EventLoopGroup;
import org.jspecify.annotations.Nullable;

/** This broker's place among the others, and how it reaches them. */
public record Peers(int selfId, MetadataCache metadata, String listener, EventLoopGroup loops) {
    /** Null unless that broker is alive. */
    public @Nullable HostPort addressOf(int brokerId, ClusterView view) {
        BrokerInfo broker = view.brokers().get(brokerId);
        return broker == null ? null : broker.addressOn(listener);
    }
}
