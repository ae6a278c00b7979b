package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Node;
import dev.odradek.common.acl.AclOperation;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The result of {@link Admin#describeCluster}. */
@SuppressWarnings("NullAway") // It does not read @Nullable on type arguments.
public final class DescribeClusterResult {
    private final KafkaFuture<ClusterLayout> layout;
    private final KafkaFuture<Integer> operationBits;

    DescribeClusterResult(KafkaFuture<ClusterLayout> layout, KafkaFuture<Integer> operationBits) {
        this.operationBits = operationBits;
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

    /** What the caller may do with the cluster. Yields null unless that was asked for. */
    public KafkaFuture<@Nullable Set<AclOperation>> authorizedOperations() {
        return operationBits.<@Nullable Set<AclOperation>>thenApply(OperationBits::read);
    }

    public KafkaFuture<@Nullable String> clusterId() {
        return layout.<@Nullable String>thenApply(ClusterLayout::clusterId);
    }
}
