package dev.odradek.tools.balance;

import dev.odradek.common.TopicPartition;
import dev.odradek.tools.groups.Partitions;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.Directories;
import dev.odradek.tools.reassign.PartitionState;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The planner's {@code changes}, with the cluster and the sizes that they were planned for. */
record Plan(ClusterState cluster, Directories directories, Map<TopicPartition, List<Integer>> changes) {
    /** A replica that a broker has yet to get. */
    record Copy(TopicPartition partition, int broker, long sizeBytes) {}

    /** The targets of the changes and of the moves that were under way already. */
    Map<TopicPartition, List<Integer>> awaited() {
        Map<TopicPartition, List<Integer>> awaited = new TreeMap<>(Partitions.ORDER);
        cluster.where(PartitionState::moving)
                .forEach(name -> awaited.put(name, cluster.partition(name).target()));
        awaited.putAll(changes);
        return awaited;
    }

    List<Copy> copies() {
        return awaited().entrySet().stream()
                .flatMap(it -> cluster.partition(it.getKey()).newcomersAmong(it.getValue()).stream()
                        .map(broker -> new Copy(it.getKey(), broker, sizeBytes(it.getKey()))))
                .toList();
    }

    /** That of the largest replica. */
    long sizeBytes(TopicPartition partition) {
        return cluster.partition(partition).origin().stream()
                .mapToLong(broker -> directories.sizeBytes(partition, broker))
                .max()
                .orElse(0);
    }

    boolean isIdle() {
        return awaited().isEmpty()
                && cluster.where(PartitionState::awaitsPreferredLeader).isEmpty();
    }
}
