package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewPartitions;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.errors.TopicExistsException;
import dev.odradek.server.config.TopicKeys;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.topics.ReplicaAssignment;
import dev.odradek.tools.topics.TopicReport;
import dev.odradek.tools.topics.TopicSelection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "kafka-topics", description = "Creates, lists, describes, grows and deletes topics.")
public final class TopicsCommand extends Tool {
    private static final List<String> DESCRIBE_OPTIONS = List.of(
            "--topic-id",
            "--topics-with-overrides",
            "--under-replicated-partitions",
            "--unavailable-partitions",
            "--under-min-isr-partitions",
            "--at-min-isr-partitions");

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--create", description = "Create a topic.")
    private boolean create;

    @Option(names = "--list", description = "Print the names of topics.")
    private boolean list;

    @Option(names = "--describe", description = "Print the settings, leaders and replicas of topics.")
    private boolean describe;

    @Option(names = "--alter", description = "Grow topics to --partitions. This moves keys to other partitions.")
    private boolean alter;

    @Option(names = "--delete", description = "Delete topics.")
    private boolean delete;

    @Mixin
    private final TopicSelection selection = new TopicSelection();

    @Option(names = "--if-not-exists", description = "Do nothing if the topic to create exists.")
    private boolean ifNotExists;

    @Option(names = "--partitions", paramLabel = "N", description = "Default: the broker's num.partitions.")
    private @Nullable Integer partitions;

    @Option(
            names = "--replication-factor",
            paramLabel = "N",
            description = "Default: the broker's default.replication.factor.")
    private @Nullable Short replicationFactor;

    @Option(
            names = "--replica-assignment",
            paramLabel = "0:1,1:2,...",
            description = "The brokers of each partition, its leader first.")
    private @Nullable String replicaAssignment;

    @Option(names = "--config", paramLabel = "KEY=VALUE", description = "A setting of the new topic; may be repeated.")
    private List<String> configs = new ArrayList<>();

    @Mixin
    private final TopicReport report = new TopicReport();

    @Option(names = "--delete-config", hidden = true)
    private List<String> deletedConfigs = new ArrayList<>();

    @Option(
            names = "--partition-size-limit-per-response",
            paramLabel = "N",
            description = "Has no effect: all partitions come in one response.")
    private @Nullable Integer partitionsPerResponse;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new TopicsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-topics.sh --bootstrap-server localhost:9092 --create --topic orders --partitions 3
                kafka-topics.sh --bootstrap-server localhost:9092 --list --json
                kafka-topics.sh --bootstrap-server localhost:9092 --describe --under-replicated-partitions
                kafka-topics.sh --bootstrap-server localhost:9092 --alter --topic orders --partitions 6
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        checkOptions();
        NewTopic newTopic = create ? newTopic() : null;
        try (Admin admin = brokers.connect(commandConfig.settings(), Admin::create)) {
            if (newTopic != null) {
                create(admin, newTopic);
            } else if (list) {
                printNames(selection.toList(admin));
            } else if (describe) {
                printDescriptions(report.read(admin, selection.toDescribe(admin), this::warn));
            } else if (alter) {
                grow(admin, selection.toChange(admin));
            } else if (delete) {
                admin.deleteTopics(selection.toChange(admin)).all().get();
            }
        }
        return SUCCESS;
    }

    private void printNames(List<String> topics) {
        if (json.isSet()) {
            json.print(out(), topics);
        } else {
            out().println(String.join("\n", topics));
        }
    }

    private void printDescriptions(List<TopicReport.Described> topics) {
        if (json.isSet()) {
            json.print(out(), topics);
        } else {
            topics.forEach(topic -> report.lines(topic).forEach(out()::println));
        }
    }

    private void checkOptions() {
        requireOneOf(List.of("--create", "--list", "--describe", "--alter", "--delete"));
        if (!deletedConfigs.isEmpty() || (alter && !configs.isEmpty())) {
            throw new ToolException(
                    "kafka-topics cannot change the settings of a topic; use kafka-configs.sh --alter.");
        }
        allowOnlyWith(List.of("--partitions", "--replica-assignment"), "--create", "--alter");
        allowOnlyWith(List.of("--replication-factor", "--config", "--if-not-exists"), "--create");
        allowOnlyWith(List.of("--if-exists"), "--describe", "--alter", "--delete");
        allowOnlyWith(List.of("--json"), "--list", "--describe");
        allowOnlyWith(DESCRIBE_OPTIONS, "--describe");
        if (!list && !describe && !has("--topic")) {
            throw new ToolException("Name the topic with --topic.");
        }
        if (alter && partitions == null) {
            throw new ToolException("--alter needs --partitions, the new total.");
        }
        if ((partitions != null && partitions < 1) || (replicationFactor != null && replicationFactor < 1)) {
            throw new ToolException("--partitions and --replication-factor must be at least 1.");
        }
        if (partitionsPerResponse != null) {
            warn("--partition-size-limit-per-response has no effect: all partitions come in one response");
        }
    }

    private NewTopic newTopic() {
        Map<String, String> overrides = KeyValues.of(null, configs);
        overrides.replaceAll((key, value) -> value.strip());
        String name = selection.name();
        if (replicaAssignment == null) {
            return new NewTopic(name, Optional.ofNullable(partitions), Optional.ofNullable(replicationFactor))
                    .configs(overrides);
        }
        if (partitions != null || replicationFactor != null) {
            throw new ToolException("--replica-assignment takes the place of --partitions and --replication-factor.");
        }
        Map<Integer, List<Integer>> replicasByPartition = new HashMap<>();
        ReplicaAssignment.parse(replicaAssignment)
                .forEach(replicas -> replicasByPartition.put(replicasByPartition.size(), replicas));
        return new NewTopic(name, replicasByPartition).configs(overrides);
    }

    private void create(Admin admin, NewTopic topic) throws ExecutionException, InterruptedException {
        if (topic.name().contains(".") || topic.name().contains("_")) {
            out().println("WARNING: Due to limitations in metric names, topics with a period ('.') or underscore ('_')"
                    + " could collide. To avoid issues it is best to use either, but not both.");
        }
        try {
            admin.createTopics(List.of(topic)).all().get();
        } catch (ExecutionException e) {
            if (ifNotExists && e.getCause() instanceof TopicExistsException) {
                return;
            }
            throw e;
        }
        out().println("Created topic " + topic.name() + ".");
        KeyValues.of(null, configs)
                .forEach((key, value) -> TopicKeys.TABLE
                        .find(key)
                        .flatMap(setting -> setting.noEffectWarning(value))
                        .ifPresent(warning -> warn("on Odradek brokers, " + warning)));
    }

    private void grow(Admin admin, List<String> topics) throws ExecutionException, InterruptedException {
        int total = Optional.ofNullable(partitions).orElseThrow();
        Map<String, NewPartitions> growth = new HashMap<>();
        for (TopicDescription topic :
                admin.describeTopics(topics).allTopicNames().get().values()) {
            growth.put(
                    topic.name(),
                    replicaAssignment == null
                            ? NewPartitions.increaseTo(total)
                            // The option lists every partition, the existing ones included.
                            : NewPartitions.increaseTo(
                                    total,
                                    ReplicaAssignment.parse(replicaAssignment).stream()
                                            .skip(topic.partitions().size())
                                            .toList()));
        }
        admin.createPartitions(growth).all().get();
    }
}
