package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.cli.TopicPattern;
import dev.odradek.tools.verify.PartitionChecks;
import dev.odradek.tools.verify.ReplicaReader;
import dev.odradek.tools.verify.Verification;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-replica-verification",
        description = "Checks that the replicas of partitions hold the same data.")
public final class ReplicaVerificationCommand extends Tool {
    private static final long LATEST = -1;
    private static final long EARLIEST = -2;

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(
            names = {"--topics-include", "--topic-white-list"},
            paramLabel = "REGEX",
            converter = TopicPattern.class,
            description = "Default: all topics.")
    private Pattern topics = Pattern.compile(".*");

    @Option(names = "--once", description = "Stop at the present end, and fail unless all replicas match.")
    private boolean once;

    @Option(
            names = "--time",
            paramLabel = "WHEN",
            description = "Where to start: -1 (the end), -2 (the beginning) or milliseconds since 1970."
                    + " Default: -1, and -2 with --once.")
    private @Nullable Long time;

    @Option(
            names = "--timeout-ms",
            paramLabel = "MS",
            description = "How long --once waits for replicas that show nothing. Default: 30000.")
    private long timeoutMs = 30_000;

    @Option(
            names = "--fetch-size",
            paramLabel = "BYTES",
            description = "How much to read of a replica at a time. Default: 1048576.")
    private int fetchBytes = 1 << 20;

    @Option(names = "--max-wait-ms", paramLabel = "MS", description = "The pause when nothing is new. Default: 1000.")
    private long idleMs = 1000;

    @Option(
            names = "--report-interval-ms",
            paramLabel = "MS",
            description = "How often to print the largest lag. Default: 30000.")
    private long reportIntervalMs = 30_000;

    public static void main(String[] args) {
        new ReplicaVerificationCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # Compare all that two topics hold
                kafka-replica-verification.sh --bootstrap-server localhost:9092 --topics-include orders,payments --once
                # Watch new records in all topics
                kafka-replica-verification.sh --bootstrap-server localhost:9092 --report-interval-ms 5000
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        allowOnlyWith(List.of("--timeout-ms"), "--once");
        if (fetchBytes < 1 || idleMs < 1 || reportIntervalMs < 1 || timeoutMs < 1) {
            throw new ToolException(
                    "--fetch-size, --max-wait-ms, --report-interval-ms and --timeout-ms must be at least 1.");
        }
        OffsetSpec from = from();
        Map<String, Object> settings = commandConfig.settings();
        try (Admin admin = brokers.connect(settings, Admin::create);
                ReplicaReader reader = new ReplicaReader(settings, fetchBytes)) {
            PartitionChecks checks = new PartitionChecks(admin, topics);
            checks.start(from, once);
            var verification = new Verification(
                    checks, reader, new Verification.Pace(idleMs, reportIntervalMs), out()::println, this::warn);
            if (once) {
                verification.passOnce(timeoutMs);
            } else {
                verification.follow();
            }
        }
        return SUCCESS;
    }

    private OffsetSpec from() {
        long when = time != null ? time : once ? EARLIEST : LATEST;
        if (when < EARLIEST) {
            throw new ToolException("--time takes -1, -2 or milliseconds since 1970, not " + when + ".");
        }
        if (when == LATEST && once) {
            throw new ToolException("--once with --time -1 would compare nothing. Leave out --time.");
        }
        return when == LATEST
                ? OffsetSpec.latest()
                : when == EARLIEST ? OffsetSpec.earliest() : OffsetSpec.forTimestamp(when);
    }
}
