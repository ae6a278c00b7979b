package dev.odradek.tools.reassign;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Where partitions are to be: their brokers, preferred leader first, and for some replicas a log directory. */
public record Reassignment(
        Map<TopicPartition, List<Integer>> replicas, Map<TopicPartitionReplica, String> directories) {
    private static final Comparator<TopicPartitionReplica> REPLICA_ORDER = Comparator.comparing(
                    TopicPartitionReplica::topic)
            .thenComparingInt(TopicPartitionReplica::partition)
            .thenComparingInt(TopicPartitionReplica::brokerId);

    static Reassignment of(
            Map<TopicPartition, List<Integer>> replicas, Map<TopicPartition, Map<Integer, String>> pathsByBroker) {
        Map<TopicPartitionReplica, String> directories = new TreeMap<>(REPLICA_ORDER);
        pathsByBroker.forEach((partition, paths) -> paths.forEach((broker, path) ->
                directories.put(new TopicPartitionReplica(partition.topic(), partition.partition(), broker), path)));
        return new Reassignment(replicas, directories);
    }

    Set<String> topics() {
        return replicas.keySet().stream().map(TopicPartition::topic).collect(Collectors.toCollection(TreeSet::new));
    }

    Set<Integer> brokersWithDirectories() {
        return directories.keySet().stream()
                .map(TopicPartitionReplica::brokerId)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    List<Integer> liveBrokersWithDirectories(ClusterState cluster) {
        return brokersWithDirectories().stream()
                .filter(cluster.brokers()::containsKey)
                .toList();
    }
}
