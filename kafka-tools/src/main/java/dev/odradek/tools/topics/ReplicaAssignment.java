package dev.odradek.tools.topics;

import dev.odradek.tools.cli.ToolException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** The text of {@code --replica-assignment}: commas between partitions, colons between the brokers of one. */
public final class ReplicaAssignment {
    private ReplicaAssignment() {}

    /** The broker ids of each partition, in order. */
    public static List<List<Integer>> parse(String text) {
        List<List<Integer>> partitions = Arrays.stream(text.split(",", -1))
                .map(ReplicaAssignment::replicas)
                .toList();
        if (partitions.stream().map(List::size).distinct().count() > 1) {
            throw new ToolException("Every partition in --replica-assignment needs the same number of brokers.");
        }
        return partitions;
    }

    private static List<Integer> replicas(String partition) {
        List<Integer> ids;
        try {
            ids = Arrays.stream(partition.split(":", -1))
                    .map(id -> Integer.valueOf(id.strip()))
                    .toList();
        } catch (NumberFormatException e) {
            throw new ToolException("'" + partition + "' in --replica-assignment is not broker ids such as 0:1.", e);
        }
        if (Set.copyOf(ids).size() < ids.size()) {
            throw new ToolException("'" + partition + "' in --replica-assignment names a broker twice.");
        }
        return ids;
    }
}
