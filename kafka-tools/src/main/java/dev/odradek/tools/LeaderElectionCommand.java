package dev.odradek.tools;

import static java.util.stream.Collectors.joining;

import dev.odradek.clients.admin.Admin;
import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ElectionNotNeededException;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.JsonEntry;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.Partitions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-leader-election", description = "Elects new leaders for partitions.")
public final class LeaderElectionCommand extends Tool {
    private static final String FILE_EXAMPLE = "{\"partitions\": [{\"topic\": \"orders\", \"partition\": 0}]}";

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--election-type",
            paramLabel = "TYPE",
            description =
                    "preferred gives the leadership to a partition's first replica, if that is in sync. unclean"
                            + " gives a partition without a leader to any running replica, and loses the records that it lacks.")
    private @Nullable ElectionType type;

    @Option(names = "--topic", paramLabel = "NAME", description = "The topic of the one partition.")
    private @Nullable String topic;

    @Option(names = "--partition", paramLabel = "N", description = "The one partition.")
    private @Nullable Integer partition;

    @Option(names = "--path-to-json-file", paramLabel = "FILE", description = "Such as " + FILE_EXAMPLE + ".")
    private @Nullable Path partitionsFile;

    @Option(names = "--all-topic-partitions", description = "Every partition that needs such an election.")
    boolean allPartitions;

    @Option(
            names = {"--admin.config", "--command-config"},
            paramLabel = "FILE",
            description = "A properties file for the admin client.")
    private @Nullable Path commandConfig;

    public static void main(String[] args) {
        new LeaderElectionCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # Give every leadership back to its preferred broker
                kafka-leader-election.sh --bootstrap-server localhost:9092 --election-type preferred --all-topic-partitions
                # Bring a partition back without its in-sync replicas, at the cost of records
                kafka-leader-election.sh --bootstrap-server localhost:9092 --election-type unclean --topic orders --partition 0
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        if (type == null) {
            throw new ToolException("Say which election to hold, with --election-type preferred or unclean.");
        }
        requireOneOf(List.of("--topic", "--path-to-json-file", "--all-topic-partitions"));
        allowOnlyWith(List.of("--partition"), "--topic");
        Set<TopicPartition> named = named();
        try (Admin admin = cluster.connect(new HashMap<>(KeyValues.of(commandConfig, List.of())), Admin::create)) {
            MissingTopic.check(admin, named.stream().map(TopicPartition::topic).toList());
            Map<TopicPartition, Optional<Throwable>> outcomes = new TreeMap<>(Partitions.ORDER);
            outcomes.putAll(admin.electLeaders(type, allPartitions ? null : named)
                    .partitions()
                    .get());
            return print(outcomes);
        }
    }

    private Set<TopicPartition> named() {
        Set<TopicPartition> named = new LinkedHashSet<>();
        if (topic != null) {
            if (partition == null) {
                throw new ToolException("--topic needs --partition. For several partitions, use --path-to-json-file.");
            }
            named.add(new TopicPartition(topic.strip(), partition));
        }
        if (partitionsFile != null) {
            for (JsonEntry entry : JsonEntry.readAll(partitionsFile, "partitions", FILE_EXAMPLE)) {
                if (!named.add(entry.partition())) {
                    throw entry.problem(entry.partition() + " is listed twice. Keep one of the two.");
                }
            }
        }
        return named;
    }

    private int print(Map<TopicPartition, Optional<Throwable>> outcomes) {
        List<TopicPartition> elected = new ArrayList<>();
        List<TopicPartition> unchanged = new ArrayList<>();
        List<String> failures = new ArrayList<>();
        outcomes.forEach((id, failure) -> {
            if (failure.isEmpty()) {
                elected.add(id);
            } else if (failure.get() instanceof ElectionNotNeededException) {
                unchanged.add(id);
            } else {
                failures.add("Error completing leader election (%s) for partition: %s: %s"
                        .formatted(type, id, describe(failure.get())));
            }
        });
        printIfAny("Successfully completed leader election (" + type + ") for partitions ", elected);
        printIfAny("Valid replica already elected for partitions ", unchanged);
        failures.forEach(err()::println);
        return failures.isEmpty() ? SUCCESS : FAILURE;
    }

    private void printIfAny(String heading, List<TopicPartition> partitions) {
        if (!partitions.isEmpty()) {
            out().println(partitions.stream().map(String::valueOf).collect(joining(", ", heading, "")));
        }
    }
}
