package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Node;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The result of {@link Admin#describeCluster}. */
@SuppressWarnings("NullAway") // It does not read @Nullable on type arguments.
public final class DescribeClusterResult {
    private final KafkaFuture<ClusterLayout> layout;

    DescribeClusterResult(KafkaFuture<ClusterLayout> layout) {
        this.layout = layout;
    }

    /** The live brokers, in the order of their ids. */
    public KafkaFuture<Collection<Node>> nodes() {
        return layout.thenApply(cluster -> List.copyOf(cluster.brokers().values()));
    }

    /** Yields null during an election. */
    public KafkaFuture<@Nullable Node> controller() {
        return layout.<@Nullable Node>thenApply(ClusterLayout::controller);
    }

    public KafkaFuture<@Nullable String> clusterId() {
        return layout.<@Nullable String>thenApply(ClusterLayout::clusterId);
    }
}
