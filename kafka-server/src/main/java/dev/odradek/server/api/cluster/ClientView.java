package dev.odradek.server.api.cluster;

import dev.odradek.network.HostPort;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The cluster as the clients of one listener are shown it. */
record ClientView(ClusterView cluster, String listener) {
    private static final long FIRST_VIEW_WAIT_MS = 10_000;

    /** Some clients take an empty cluster for a fatal error, so a broker that has just started waits for its view. */
    static CompletableFuture<ClientView> of(MetadataCache metadata, String listener) {
        ClusterView now = metadata.view();
        if (!now.brokers().isEmpty()) {
            return CompletableFuture.completedFuture(new ClientView(now, listener));
        }
        return metadata.when(view -> !view.brokers().isEmpty(), FIRST_VIEW_WAIT_MS)
                .handle((view, timeout) -> new ClientView(metadata.view(), listener));
    }

    /** The live brokers that have this listener. */
    <T> List<T> brokers(BiFunction<BrokerInfo, HostPort, T> describe) {
        List<T> described = new ArrayList<>();
        for (BrokerInfo broker : cluster.brokers().values()) {
            HostPort address = broker.addressOn(listener);
            if (address != null) {
                described.add(describe.apply(broker, address));
            }
        }
        return described;
    }

    boolean canReach(int brokerId) {
        BrokerInfo broker = cluster.brokers().get(brokerId);
        return broker != null && broker.addressOn(listener) != null;
    }

    int controllerId() {
        return canReach(cluster.controllerId()) ? cluster.controllerId() : -1;
    }
}
