package dev.odradek.tools.groups;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.GroupIdNotFoundException;
import dev.odradek.tools.cli.Table;
import dev.odradek.tools.cli.Tool;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;

/** Deletes groups, or some of a group's offsets. Each action prints what it did and returns what went wrong. */
public final class GroupDeletion {
    private final Admin admin;
    private final PrintWriter out;

    public GroupDeletion(Admin admin, PrintWriter out) {
        this.admin = admin;
        this.out = out;
    }

    public List<String> groups(Collection<String> groupIds) throws ExecutionException, InterruptedException {
        List<String> problems = new ArrayList<>();
        List<String> deleted =
                succeeded(admin.deleteConsumerGroups(groupIds).deletedGroups(), String::valueOf, problems);
        String names = "'" + String.join("', '", deleted) + "'";
        if (!deleted.isEmpty()) {
            out.println(
                    problems.isEmpty()
                            ? "Deletion of requested consumer groups (" + names + ") was successful."
                            : "These consumer groups were deleted successfully: " + names);
        }
        return problems;
    }

    public List<String> offsets(String groupId, List<String> topics) throws ExecutionException, InterruptedException {
        List<String> problems = new ArrayList<>();
        List<TopicPartition> deleted = succeeded(
                admin.deleteConsumerGroupOffsets(groupId, new Partitions(admin).named(topics))
                        .values(),
                partition -> groupId,
                problems);
        if (problems.isEmpty()) {
            out.println("Request succeed for deleting offsets with topic " + String.join(", ", topics) + " group "
                    + groupId);
        }
        if (!deleted.isEmpty()) {
            Table table =
                    new Table().column("TOPIC", 30).column("PARTITION", 15).column("STATUS", 15);
            deleted.forEach(partition -> table.add(List.of(partition.topic(), partition.partition(), "Successful")));
            out.println();
            table.print(out);
        }
        return problems;
    }

    private <K> List<K> succeeded(Map<K, KafkaFuture<Void>> results, Function<K, String> groupOf, List<String> problems)
            throws ExecutionException, InterruptedException {
        List<K> done = new ArrayList<>();
        for (Map.Entry<K, KafkaFuture<Void>> result : results.entrySet()) {
            try {
                result.getValue().get();
                done.add(result.getKey());
            } catch (ExecutionException e) {
                problems.add(
                        e.getCause() instanceof GroupIdNotFoundException
                                ? MissingGroup.problem(admin, groupOf.apply(result.getKey()))
                                : Tool.describe(e) + ".");
            }
        }
        return done;
    }
}
