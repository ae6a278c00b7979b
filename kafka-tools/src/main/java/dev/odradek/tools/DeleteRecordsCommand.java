package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DeletedRecords;
import dev.odradek.clients.admin.RecordsToDelete;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.Partitions;
import dev.odradek.tools.records.OffsetsJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-delete-records", description = "Deletes the records of partitions below given offsets.")
public final class DeleteRecordsCommand extends Tool {
    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Option(
            names = "--offset-json-file",
            paramLabel = "FILE",
            description = "Such as " + OffsetsJson.EXAMPLE + ". The offset -1 stands for the end.")
    private @Nullable Path offsetsFile;

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    public static void main(String[] args) {
        new DeleteRecordsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                echo '{"partitions": [{"topic": "orders", "partition": 0, "offset": 100}]}' > offsets.json
                kafka-delete-records.sh --bootstrap-server localhost:9092 --offset-json-file offsets.json
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        if (offsetsFile == null) {
            throw new ToolException("Say which records to delete, with --offset-json-file.");
        }
        Map<TopicPartition, RecordsToDelete> records = OffsetsJson.read(offsetsFile);
        try (Admin admin = brokers.connect(commandConfig.settings(), Admin::create)) {
            requireAllExist(admin, records.keySet());
            out().println("Executing records delete operation");
            print(admin.deleteRecords(records).lowWatermarks());
        }
        return SUCCESS;
    }

    /** A file with a misspelt name deletes nothing. */
    private static void requireAllExist(Admin admin, Set<TopicPartition> partitions)
            throws ExecutionException, InterruptedException {
        Set<String> topics = Partitions.topicsOf(partitions);
        MissingTopic.check(admin, topics);
        Set<TopicPartition> known = new Partitions(admin).led(topics).keySet();
        List<TopicPartition> missing = partitions.stream()
                .filter(partition -> !known.contains(partition))
                .toList();
        if (!missing.isEmpty()) {
            throw new ToolException("Nothing was deleted, since these partitions do not exist: " + missing);
        }
    }

    private void print(Map<TopicPartition, KafkaFuture<DeletedRecords>> results) throws InterruptedException {
        out().println("Records delete operation completed:");
        List<String> failures = new ArrayList<>();
        for (Map.Entry<TopicPartition, KafkaFuture<DeletedRecords>> result : results.entrySet()) {
            String line = "partition: " + result.getKey();
            try {
                out().println(line + "\tlow_watermark: "
                        + result.getValue().get().lowWatermark());
            } catch (ExecutionException e) {
                out().println(line + "\terror: " + describe(e));
                failures.add(describe(e));
            }
        }
        if (!failures.isEmpty()) {
            throw new ToolException("Deletion failed for " + failures.size() + " of " + results.size()
                    + " partitions, first " + failures.get(0));
        }
    }
}
