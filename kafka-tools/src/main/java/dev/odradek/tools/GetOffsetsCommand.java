package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.PartitionFilter;
import dev.odradek.tools.groups.Partitions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-get-offsets", description = "Prints TOPIC:PARTITION:OFFSET for partitions.")
public final class GetOffsetsCommand extends Tool {
    record Found(String topic, int partition, long offset) {}

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--topic", paramLabel = "REGEX", description = "Default: all topics.")
    private @Nullable String topic;

    @Option(names = "--partitions", paramLabel = "0,1,...", description = "Default: all partitions.")
    private @Nullable String partitions;

    @Option(
            names = "--topic-partitions",
            paramLabel = "REGEX[:N|FROM-TO],...",
            description = "In place of --topic and --partitions. A range excludes TO, and either end may be left out.")
    private @Nullable String topicPartitions;

    @Option(
            names = "--time",
            paramLabel = "WHEN",
            description = "latest (-1, the default), earliest (-2), max-timestamp (-3), earliest-local (-4), "
                    + "latest-tiered (-5), or milliseconds since 1970 for the first record from then on.")
    private String time = "latest";

    @Option(names = "--exclude-internal-topics", description = "Leave out topics such as __consumer_offsets.")
    private boolean excludeInternal;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new GetOffsetsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-get-offsets.sh --bootstrap-server localhost:9092 --topic orders --time earliest
                kafka-get-offsets.sh --bootstrap-server localhost:9092 --topic-partitions 'orders:0-2,logs-.*' --json
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        if (topicPartitions != null && (topic != null || partitions != null)) {
            throw new ToolException("--topic-partitions takes the place of --topic and --partitions.");
        }
        PartitionFilter filter = topicPartitions != null
                ? PartitionFilter.parse(topicPartitions)
                : PartitionFilter.of(topic, partitions);
        OffsetSpec spec = spec();
        try (Admin admin = brokers.connect(commandConfig.settings(), Admin::create)) {
            print(admin, filter, spec);
        }
        return SUCCESS;
    }

    private void print(Admin admin, PartitionFilter filter, OffsetSpec spec)
            throws ExecutionException, InterruptedException {
        Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(!excludeInternal))
                .names()
                .get();
        Partitions cluster = new Partitions(admin);
        Map<TopicPartition, Boolean> led =
                cluster.led(topics.stream().filter(filter::mayPick).toList());
        led.keySet().removeIf(partition -> !filter.picks(partition));
        if (led.isEmpty()) {
            throw new ToolException(
                    "Could not match any topic-partitions with the specified filters." + filter.suggestion(topics));
        }
        List<TopicPartition> leaderless =
                led.keySet().stream().filter(id -> !led.getOrDefault(id, false)).toList();
        leaderless.forEach(led::remove);
        List<Found> found = cluster.offsets(led.keySet(), spec).entrySet().stream()
                .map(entry -> new Found(entry.getKey().topic(), entry.getKey().partition(), entry.getValue()))
                .toList();
        if (json.isSet()) {
            json.print(out(), found);
        } else {
            found.forEach(each -> out().println(each.topic + ":" + each.partition + ":" + each.offset));
        }
        if (!leaderless.isEmpty()) {
            throw new ToolException("These partitions have no leader, and are left out: " + leaderless);
        }
    }

    private OffsetSpec spec() {
        String typed = time.strip().toLowerCase(Locale.ROOT);
        return switch (typed) {
            case "latest", "-1" -> OffsetSpec.latest();
            case "earliest", "-2" -> OffsetSpec.earliest();
            case "max-timestamp", "-3" -> OffsetSpec.maxTimestamp();
            case "earliest-local", "-4" -> OffsetSpec.earliestLocal();
            case "latest-tiered", "-5" -> OffsetSpec.latestTiered();
            default -> {
                if (!typed.matches("\\d{1,18}")) {
                    throw new ToolException(
                            "--time takes latest, earliest, max-timestamp, earliest-local, latest-tiered"
                                    + " or milliseconds since 1970, not '" + time + "'.");
                }
                yield OffsetSpec.forTimestamp(Long.parseLong(typed));
            }
        };
    }
}
