package dev.odradek.tools.balance;

import static dev.odradek.tools.reassign.Wording.counted;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.ToolException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/**
 * Decides which replicas go where, without I/O. A plan holds the new replicas of the partitions that change, preferred
 * leader first.
 */
public record Planner(
        Collection<Node> liveBrokers,
        Map<TopicPartition, List<Integer>> assignment,
        ToLongFunction<TopicPartition> sizeBytes) {

    /** Levels replicas and preferred leaders over the live brokers. */
    public Map<TopicPartition, List<Integer>> balance() {
        Draft draft = new Draft(liveBrokers, assignment, sizeBytes);
        List<Integer> down = draft.absentBrokers(draft.partitions());
        if (!down.isEmpty()) {
            throw new ToolException("Broker " + down.get(0) + " is down and holds replicas, whose moves would wait for"
                    + " it. Start it, or empty it with kafka-drain.sh --broker " + down.get(0) + ".");
        }
        ReplicaLevelling.level(draft, (partition, holder) -> true);
        LeaderLevelling.level(draft.partitions());
        return draft.changes();
    }

    /** Moves each replica of the {@code leaving} brokers once, and no other. Leaves the {@code stuck} partitions. */
    public Map<TopicPartition, List<Integer>> drain(Set<Integer> leaving, Set<TopicPartition> stuck) {
        List<Node> staying =
                liveBrokers.stream().filter(it -> !leaving.contains(it.id())).toList();
        Draft draft = new Draft(staying, assignment, sizeBytes);
        List<Draft.Partition> affected = draft.partitions().stream()
                .filter(it -> !stuck.contains(it.name) && it.original.stream().anyMatch(leaving::contains))
                .toList();
        requireDrainable(draft, affected, leaving);
        for (Draft.Partition partition : affected) {
            for (Draft.Broker from : List.copyOf(partition.replicas)) {
                if (leaving.contains(from.id)) {
                    partition.move(from, bestHome(draft, partition));
                }
            }
        }
        // Sending a replica that moves anyway to another broker costs nothing.
        ReplicaLevelling.level(draft, (partition, holder) -> !partition.original.contains(holder.id));
        LeaderLevelling.level(affected);
        return draft.changes();
    }

    private static void requireDrainable(Draft draft, List<Draft.Partition> affected, Set<Integer> leaving) {
        for (int id : draft.absentBrokers(affected)) {
            if (!leaving.contains(id)) {
                throw new ToolException("Broker " + id + " is down and holds replicas of partitions that must move."
                        + " Start it, or add it to --broker.");
            }
        }
        for (Draft.Partition partition : affected) {
            if (partition.original.size() > draft.brokers().size()) {
                throw new ToolException("Too few brokers: " + partition.name + " has "
                        + counted(partition.original.size(), "replica")
                        + ", and " + counted(draft.brokers().size(), "live broker") + " would remain. Add a broker, or"
                        + " lower the replication factor with kafka-reassign-partitions.sh.");
            }
        }
    }

    private static Draft.Broker bestHome(Draft draft, Draft.Partition partition) {
        return draft.brokers().stream()
                .filter(it -> !partition.replicas.contains(it))
                .min(Comparator.comparingInt(partition::replicasInRackOf)
                        .thenComparingInt(partition::topicReplicasOn)
                        .thenComparingInt(it -> it.replicaCount))
                .orElseThrow();
    }
}
