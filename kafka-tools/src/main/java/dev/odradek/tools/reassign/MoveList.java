package dev.odradek.tools.reassign;

import static dev.odradek.tools.reassign.Wording.joined;

import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.common.TopicPartition;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;

/** {@code --list}: the moves between brokers that are under way. */
public record MoveList(Map<TopicPartition, PartitionReassignment> moves) {
    /** It is a reassignment file too, so {@code replicas} are those that the partition will end with. */
    public record Json(int version, List<Move> partitions) {}

    /** One entry of {@link Json}. */
    public record Move(
            String topic, int partition, List<Integer> replicas, List<Integer> adding, List<Integer> removing) {}

    public Json json() {
        return new Json(
                1,
                moves.entrySet().stream()
                        .map(it -> new Move(
                                it.getKey().topic(),
                                it.getKey().partition(),
                                PartitionState.targetOf(it.getValue()),
                                it.getValue().addingReplicas(),
                                it.getValue().removingReplicas()))
                        .toList());
    }

    public void print(PrintWriter out) {
        out.println(moves.isEmpty() ? "No partition reassignments found." : "Current partition reassignments:");
        moves.forEach((name, move) -> out.println(name + ":" + part("replicas", move.replicas())
                + part("adding", move.addingReplicas()) + part("removing", move.removingReplicas())));
    }

    private static String part(String label, List<Integer> brokers) {
        return brokers.isEmpty() ? "" : " " + label + ": " + joined(brokers) + ".";
    }
}
