package dev.odradek.tools.topics;

import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.server.config.TopicKeys;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The brokers of one partition. While it moves, {@code replicas} has those that it gains and those that it loses. */
public record Placement(
        String topic,
        int partition,
        @Nullable Integer leader,
        List<Integer> replicas,
        List<Integer> isr,
        List<Integer> addingReplicas,
        List<Integer> removingReplicas) {

    /** In the order of the partitions. */
    public static List<Placement> allOf(TopicDescription topic, Map<TopicPartition, PartitionReassignment> moves) {
        return topic.partitions().stream()
                .sorted(Comparator.comparingInt(TopicPartitionInfo::partition))
                .map(info -> of(topic.name(), info, moves.get(new TopicPartition(topic.name(), info.partition()))))
                .toList();
    }

    private static Placement of(String topic, TopicPartitionInfo info, @Nullable PartitionReassignment move) {
        Node leader = info.leader();
        List<Integer> replicas = info.replicas().stream().map(Node::id).toList();
        // The move and the replicas are two answers, and it may have begun or ended between them.
        PartitionReassignment current = move != null && replicas.containsAll(move.replicas())
                ? move
                : new PartitionReassignment(replicas, List.of(), List.of());
        return new Placement(
                topic,
                info.partition(),
                leader == null ? null : leader.id(),
                replicas,
                info.isr().stream().map(Node::id).toList(),
                current.addingReplicas(),
                current.removingReplicas());
    }

    /** A topic's {@code min.insync.replicas}. */
    public static int minIsrOf(Config settings) {
        ConfigEntry entry = settings.get(TopicKeys.MIN_INSYNC_REPLICAS.name());
        return entry == null ? 1 : Integer.parseInt(entry.value());
    }

    public TopicPartition id() {
        return new TopicPartition(topic, partition);
    }

    public boolean moving() {
        return !addingReplicas.isEmpty() || !removingReplicas.isEmpty();
    }

    /** A replica that a move adds is not expected to be in sync yet, and so does not count. */
    public int replicationFactor() {
        return replicas.size() - addingReplicas.size();
    }

    public boolean underReplicated() {
        return isr.size() < replicationFactor();
    }
}
