package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.tools.cli.ClusterOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.reassign.BrokerIds;
import dev.odradek.tools.reassign.Cancellation;
import dev.odradek.tools.reassign.ClusterState;
import dev.odradek.tools.reassign.Execution;
import dev.odradek.tools.reassign.MoveFiles;
import dev.odradek.tools.reassign.MoveList;
import dev.odradek.tools.reassign.MoveStart;
import dev.odradek.tools.reassign.Proposal;
import dev.odradek.tools.reassign.Reassignment;
import dev.odradek.tools.reassign.Throttle;
import dev.odradek.tools.reassign.ThrottleRemoval;
import dev.odradek.tools.reassign.Verification;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-reassign-partitions",
        description = "Moves replicas between brokers and log directories, and changes replication factors.")
public final class ReassignPartitionsCommand extends Tool {
    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final JsonOption json = new JsonOption();

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--generate", description = "Propose a reassignment. Nothing moves.")
    private boolean generate;

    @Option(names = "--execute", description = "Start a reassignment.")
    private boolean execute;

    @Option(names = "--list", description = "Print the moves between brokers that are under way.")
    private boolean list;

    @Option(
            names = "--verify",
            description = "Say how far a reassignment is, and clear its throttles once it has ended. Exits 0 while it"
                    + " is under way too, and 1 if something is neither moving nor where the file says.")
    private boolean verify;

    @Option(
            names = "--cancel",
            description = "Stop what is still under way of a reassignment, and clear its throttles.")
    boolean cancel;

    @Option(
            names = "--topics-to-move-json-file",
            paramLabel = "FILE",
            description = "For --generate, such as " + MoveFiles.TOPICS_EXAMPLE)
    private @Nullable Path topicsFile;

    @Option(names = "--broker-list", paramLabel = "0,1,...", description = "For --generate: the brokers to use.")
    private @Nullable String brokerList;

    @Option(names = "--replication-factor", paramLabel = "N", description = "For --generate. Default: unchanged.")
    private @Nullable Integer replicationFactor;

    @Option(names = "--disable-rack-aware", description = "For --generate: ignore the brokers' racks.")
    private boolean ignoreRacks;

    @Option(
            names = "--reassignment-json-file",
            paramLabel = "FILE",
            description = "Such as " + MoveFiles.REASSIGNMENT_EXAMPLE
                    + ". An entry may add \"log_dirs\", with a path or \"any\" for each replica.")
    private @Nullable Path reassignmentFile;

    @Option(names = "--additional", description = "Execute although moves are under way, or change their throttle.")
    private boolean additional;

    @Option(
            names = "--throttle",
            paramLabel = "BYTES/S",
            description = "The most that a broker sends, and receives, for moves. Default: no limit.")
    private long throttle = Throttle.NONE;

    @Option(
            names = "--replica-alter-log-dirs-throttle",
            paramLabel = "BYTES/S",
            description = "The most that a broker copies between its directories. Default: no limit.")
    private long directoryThrottle = Throttle.NONE;

    @Option(
            names = "--timeout",
            paramLabel = "MS",
            description = "How long to wait for moves between directories to start. Default: 10000.")
    private long timeoutMs = 10_000;

    @Option(names = "--preserve-throttles", description = "With --verify or --cancel: clear no throttle.")
    private boolean preserveThrottles;

    public static void main(String[] args) {
        new ReassignPartitionsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # Propose new places for the topics in topics.json. Save the last line as plan.json.
                kafka-reassign-partitions.sh --bootstrap-server localhost:9092 --generate \\
                    --topics-to-move-json-file topics.json --broker-list 0,1,2
                # Move them at 10 MB/s, and see how far that is.
                kafka-reassign-partitions.sh --bootstrap-server localhost:9092 --execute \\
                    --reassignment-json-file plan.json --throttle 10000000
                kafka-reassign-partitions.sh --bootstrap-server localhost:9092 --verify --reassignment-json-file plan.json
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        requireOneOf(List.of("--generate", "--execute", "--list", "--verify", "--cancel"));
        allowOnlyWith(
                List.of("--topics-to-move-json-file", "--broker-list", "--replication-factor", "--disable-rack-aware"),
                "--generate");
        allowOnlyWith(List.of("--reassignment-json-file"), "--execute", "--verify", "--cancel");
        allowOnlyWith(List.of("--additional", "--throttle", "--replica-alter-log-dirs-throttle"), "--execute");
        allowOnlyWith(List.of("--timeout"), "--execute", "--cancel");
        allowOnlyWith(List.of("--preserve-throttles"), "--verify", "--cancel");
        allowOnlyWith(List.of("--json"), "--list");
        if (generate) {
            generate();
        } else if (list) {
            list();
        } else if (reassignmentFile == null) {
            throw new ToolException("Say which partitions, with --reassignment-json-file.");
        } else if (execute) {
            execute(MoveFiles.readReassignment(reassignmentFile));
        } else if (verify) {
            verify(MoveFiles.readReassignment(reassignmentFile));
        } else {
            cancel(MoveFiles.readReassignment(reassignmentFile));
        }
        return SUCCESS;
    }

    private void generate() throws ExecutionException, InterruptedException {
        if (topicsFile == null || brokerList == null) {
            throw new ToolException("--generate needs --topics-to-move-json-file and --broker-list.");
        }
        if (replicationFactor != null && replicationFactor < 1) {
            throw new ToolException("--replication-factor must be at least 1.");
        }
        Set<Integer> brokers = BrokerIds.parse("--broker-list", brokerList);
        Set<String> topics = MoveFiles.readTopics(topicsFile);
        try (Admin admin = connect()) {
            new Proposal(ClusterState.read(admin), brokers, !ignoreRacks).print(out(), topics, replicationFactor);
        }
    }

    private void list() throws ExecutionException, InterruptedException {
        try (Admin admin = connect()) {
            MoveList moves = new MoveList(ClusterState.moves(admin));
            if (json.isSet()) {
                json.print(out(), moves.json());
            } else {
                moves.print(out());
            }
        }
    }

    private void execute(Reassignment plan) throws ExecutionException, InterruptedException {
        MoveStart.Rates rates = new MoveStart.Rates(throttle, directoryThrottle);
        try (Admin admin = connect()) {
            new Execution(admin, plan, out(), this::warn).run(rates, additional, Duration.ofMillis(timeoutMs));
        }
    }

    private void verify(Reassignment plan) throws ExecutionException, InterruptedException {
        try (Admin admin = connect()) {
            Verification verification = new Verification(admin, plan, out());
            boolean underWay = verification.print();
            if (!underWay) {
                clearThrottles(admin, plan);
            }
            verification.requireOnCourse();
        }
    }

    private void cancel(Reassignment plan) throws ExecutionException, InterruptedException {
        if (has("--timeout")) {
            warn("--timeout has no effect on --cancel, which waits for no move to start.");
        }
        try (Admin admin = connect()) {
            new Cancellation(admin, plan, out()).run();
            clearThrottles(admin, plan);
        }
    }

    private void clearThrottles(Admin admin, Reassignment plan) throws ExecutionException, InterruptedException {
        if (!preserveThrottles) {
            new ThrottleRemoval(admin, plan, out(), this::warn).run();
        }
    }

    private Admin connect() {
        return cluster.connect(commandConfig.settings(), Admin::create);
    }
}
