package dev.odradek.tools.reassign;

import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartitionInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a {@link ClusterState}.
 *
 * @param origin the replicas that it had before the move under way
 * @param target the replicas that it will have afterwards. Without a move, the two are the same.
 */
public record PartitionState(
        List<Integer> origin,
        List<Integer> target,
        boolean moving,
        @Nullable Integer leader,
        List<Integer> isr) {

    static PartitionState of(TopicPartitionInfo partition, @Nullable PartitionReassignment move) {
        Integer leader = partition.leader() == null ? null : partition.leader().id();
        List<Integer> replicas = ids(partition.replicas());
        if (move == null) {
            return new PartitionState(replicas, replicas, false, leader, ids(partition.isr()));
        }
        return new PartitionState(
                without(move.replicas(), move.addingReplicas()), targetOf(move), true, leader, ids(partition.isr()));
    }

    public static List<Integer> targetOf(PartitionReassignment move) {
        return without(move.replicas(), move.removingReplicas());
    }

    /** Those of {@code replicas} that would have to copy the partition. */
    public List<Integer> newcomersAmong(List<Integer> replicas) {
        return without(replicas, origin);
    }

    /** Not so without a leader, where the ISR is that of brokers that are down. */
    public boolean awaitsPreferredLeader() {
        return leader != null && !target.get(0).equals(leader) && isr.contains(target.get(0));
    }

    private static List<Integer> without(List<Integer> all, List<Integer> excluded) {
        return all.stream().filter(id -> !excluded.contains(id)).toList();
    }

    private static List<Integer> ids(List<Node> nodes) {
        return nodes.stream().map(Node::id).toList();
    }
}
