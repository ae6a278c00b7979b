package dev.odradek.tools.status;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.odradek.clients.admin.LogDirDescription;
import dev.odradek.clients.admin.OngoingOperation;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.groups.Partitions;
import dev.odradek.tools.status.ClusterStatus.Operation;
import dev.odradek.tools.topics.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Gathers what is under way in a cluster. */
final class Operations {
    private Operations() {}

    /** Apache Kafka's controller reports nothing, so what a move waits for is then read from the partition. */
    static List<Operation> of(
            List<OngoingOperation> reported,
            List<Placement> partitions,
            Map<Integer, Map<String, LogDirDescription>> directories) {
        List<Operation> all = new ArrayList<>();
        for (OngoingOperation each : reported) {
            Integer partition = each.partition() == OngoingOperation.WHOLE_TOPIC ? null : each.partition();
            all.add(new Operation(each.kind(), each.topic(), partition, each.waitsFor()));
        }
        Set<TopicPartition> explained = reported.stream()
                .filter(each -> each.kind().equals(OngoingOperation.MOVE))
                .map(each -> new TopicPartition(each.topic(), each.partition()))
                .collect(toSet());
        partitions.stream()
                .filter(partition -> partition.moving() && !explained.contains(partition.id()))
                .forEach(partition -> all.add(move(partition)));
        directories.forEach((broker, byPath) ->
                new TreeMap<>(byPath).forEach((path, directory) -> all.addAll(copiesInto(broker, path, directory))));
        return all;
    }

    private static Operation move(Placement partition) {
        String behind = partition.replicas().stream()
                .filter(id -> !partition.isr().contains(id)
                        && !partition.removingReplicas().contains(id))
                .map(id -> "broker " + id)
                .collect(joining(" and "));
        return new Operation(
                OngoingOperation.MOVE,
                partition.topic(),
                partition.partition(),
                behind.isEmpty() ? "the controller to finish it" : behind + " to catch up");
    }

    private static List<Operation> copiesInto(int broker, String path, LogDirDescription directory) {
        return directory.replicaInfos().entrySet().stream()
                .filter(replica -> replica.getValue().isFuture())
                .sorted(Map.Entry.comparingByKey(Partitions.ORDER))
                .map(replica -> new Operation(
                        "directory move",
                        replica.getKey().topic(),
                        replica.getKey().partition(),
                        "broker " + broker + " to copy " + replica.getValue().offsetLag() + " more records to " + path))
                .toList();
    }
}
