package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.OnInterrupt;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.TopicPattern;
import dev.odradek.tools.mirror.Mirror;
import dev.odradek.tools.mirror.MirrorPlan;
import dev.odradek.tools.mirror.MirrorSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "kafka-mirror-maker", description = "Copies topics to another cluster, until it is stopped.")
public final class MirrorMakerCommand extends Tool {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);
    private static final int MAX_STREAMS = 64;
    private static final List<String> PLUGIN_OPTIONS = List.of(
            "--message.handler",
            "--message.handler.args",
            "--consumer.rebalance.listener",
            "--rebalance.listener.args");

    @Option(
            names = "--consumer.config",
            paramLabel = "FILE",
            description = "The consumer's settings, with the source's bootstrap.servers.")
    private @Nullable Path consumerFile;

    @Option(
            names = "--producer.config",
            paramLabel = "FILE",
            description = "The producer's settings, with the target's bootstrap.servers.")
    private @Nullable Path producerFile;

    @Option(
            names = "--include",
            paramLabel = "REGEX",
            converter = TopicPattern.class,
            description = "Copy every topic whose whole name matches, new ones too.")
    private @Nullable Pattern include;

    @Option(
            names = "--whitelist",
            paramLabel = "REGEX",
            converter = TopicPattern.class,
            description = "An older name for --include.")
    private @Nullable Pattern whitelist;

    @Option(names = "--num.streams", paramLabel = "N", description = "How many consumers share the work. Default: 1.")
    private int streams = 1;

    @Option(
            names = "--offset.commit.interval.ms",
            paramLabel = "MS",
            description = "How often progress is saved at the source. Default: 5000.")
    private long commitIntervalMs = 5000;

    @Option(
            names = "--abort.on.send.failure",
            arity = "1",
            paramLabel = "true|false",
            description = "With false, skip records that the target refuses as too large or invalid. Default: true.")
    private boolean abortOnFailure = true;

    @Option(names = "--new.consumer", description = "Has no effect: there is no other consumer.")
    private boolean newConsumer;

    @Option(
            names = {"--message.handler", "--message.handler.args"},
            paramLabel = "TEXT",
            description = "Not supported. Use interceptor.classes in either file.")
    @Nullable
    List<String> handler;

    @Option(
            names = {"--consumer.rebalance.listener", "--rebalance.listener.args"},
            paramLabel = "TEXT",
            description = "Not supported.")
    @Nullable
    List<String> listener;

    public static void main(String[] args) {
        new MirrorMakerCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                echo bootstrap.servers=east:9092 > source.properties
                echo bootstrap.servers=west:9092 > target.properties
                kafka-mirror-maker.sh --consumer.config source.properties --producer.config target.properties \\
                  --include 'orders,audit-.*'
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        MirrorPlan plan = plan();
        MirrorSettings settings = plan.settings();
        try (Admin source = new ClusterOptions().connect(settings.sourceAdmin(), Admin::create);
                Admin target = new ClusterOptions().connect(settings.targetAdmin(), Admin::create)) {
            String sourceId =
                    String.valueOf(source.describeCluster().clusterId().get());
            String targetId =
                    String.valueOf(target.describeCluster().clusterId().get());
            if (sourceId.equals(targetId)) {
                throw new ToolException("Both files lead to cluster " + sourceId + ", where each copy would be copied"
                        + " again without end. Correct bootstrap.servers in one of them.");
            }
            warnIfNothingMatches(plan.topics(), source.listTopics().names().get());
            String group = settings.group(targetId);
            Mirror mirror = new Mirror(plan, group, source, target);
            // After a signal the JVM ends with this block, so a failure has to be printed inside it.
            try (OnInterrupt unused = new OnInterrupt(mirror::stop, STOP_PATIENCE)) {
                out().println("Mirroring " + plan.topics() + " from cluster " + sourceId + " to " + targetId
                        + " as group " + group + ".");
                Optional<String> failure = mirror.run();
                failure.ifPresent(problem -> err().println("Error: " + problem));
                return failure.isPresent() ? FAILURE : SUCCESS;
            }
        }
    }

    private MirrorPlan plan() {
        // Going on without a handler would copy the very records that it is there to hold back.
        if (PLUGIN_OPTIONS.stream().anyMatch(this::has)) {
            throw new ToolException("Message handlers and rebalance listeners are not supported. To filter or change"
                    + " records, set interceptor.classes in the consumer's or the producer's file.");
        }
        Pattern topics = include != null ? include : whitelist;
        if (consumerFile == null
                || producerFile == null
                || topics == null
                || topics.pattern().isEmpty()) {
            throw new ToolException("Give --consumer.config FILE, --producer.config FILE and --include REGEX.");
        }
        if (streams < 1 || streams > MAX_STREAMS) {
            throw new ToolException("--num.streams must be from 1 to " + MAX_STREAMS + ", not " + streams + ".");
        }
        if (commitIntervalMs < 0) {
            throw new ToolException("--offset.commit.interval.ms cannot be negative.");
        }
        if (include != null && whitelist != null) {
            warn("--whitelist has no effect beside --include.");
        }
        if (newConsumer) {
            warn("--new.consumer has no effect: there is no other consumer.");
        }
        var settings = new MirrorSettings(
                KeyValues.of(consumerFile, List.of()), KeyValues.of(producerFile, List.of()), this::warn);
        return new MirrorPlan(topics, settings, streams, commitIntervalMs, !abortOnFailure, this::warn);
    }

    private void warnIfNothingMatches(Pattern topics, Set<String> existing) {
        if (existing.stream().noneMatch(topics.asMatchPredicate())) {
            warn("No topic matches '" + topics + "' yet." + Spelling.suggestion(topics.pattern(), existing));
        }
    }
}
