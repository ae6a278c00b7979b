package dev.odradek.tools;

import dev.odradek.clients.admin.AbortTransactionSpec;
import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ListTransactionsOptions;
import dev.odradek.clients.admin.ProducerState;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.CommandConfigOption;
import dev.odradek.tools.cli.JsonOption;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.transactions.OpenTransactions;
import dev.odradek.tools.transactions.TransactionReport;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "kafka-transactions",
        description = "Lists and describes transactions, and finds and aborts those that hang.")
public final class TransactionsCommand extends Tool {
    /** The options that each action takes. */
    private static final Map<String, List<String>> ACTIONS = Map.of(
            "list", List.of("--duration-filter"),
            "describe", List.of("--transactional-id"),
            "describe-producers", List.of("--topic", "--partition", "--broker-id"),
            "find-hanging", List.of("--topic", "--partition", "--broker-id", "--max-transaction-timeout"),
            "abort",
                    List.of(
                            "--topic",
                            "--partition",
                            "--start-offset",
                            "--producer-id",
                            "--producer-epoch",
                            "--coordinator-epoch"));

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Parameters(
            arity = "0..1",
            paramLabel = "ACTION",
            description = "list, describe, describe-producers, find-hanging or abort.")
    private String action = "";

    @Mixin
    private final CommandConfigOption commandConfig = new CommandConfigOption();

    @Option(names = "--duration-filter", paramLabel = "MS", description = "list: only those begun longer ago.")
    private long leastDurationMs = -1;

    @Option(names = "--transactional-id", paramLabel = "ID", description = "describe: which one.")
    private String transactionalId = "";

    @Option(names = "--topic", paramLabel = "NAME", description = "describe-producers, find-hanging, abort: where.")
    private @Nullable String topic;

    @Option(names = "--partition", paramLabel = "N", description = "A partition of that topic.")
    private @Nullable Integer partition;

    @Option(names = "--broker-id", paramLabel = "ID", description = "Look at this broker's replicas, not the leaders.")
    private @Nullable Integer brokerId;

    @Option(
            names = "--max-transaction-timeout",
            paramLabel = "MINUTES",
            description = "find-hanging: pass over transactions with a more recent write. Default: 15.")
    private int maxTimeoutMinutes = 15;

    @Option(names = "--start-offset", paramLabel = "N", description = "abort: the transaction's first offset.")
    private long startOffset;

    @Option(names = "--producer-id", paramLabel = "ID", description = "abort: with the next two, in place of that.")
    private long producerId;

    @Option(names = "--producer-epoch", paramLabel = "N", description = "The producer's epoch.")
    private short producerEpoch;

    @Option(names = "--coordinator-epoch", paramLabel = "N", description = "The epoch of the producer's last marker.")
    private int coordinatorEpoch;

    @Mixin
    private final JsonOption json = new JsonOption();

    public static void main(String[] args) {
        new TransactionsCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-transactions.sh --bootstrap-server localhost:9092 list
                kafka-transactions.sh --bootstrap-server localhost:9092 describe --transactional-id till-1 --json
                kafka-transactions.sh --bootstrap-server localhost:9092 find-hanging --broker-id 0
                kafka-transactions.sh --bootstrap-server localhost:9092 abort --topic orders --partition 0 \\
                  --start-offset 550
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        checkOptions();
        try (Admin admin = brokers.connect(commandConfig.settings(), Admin::create)) {
            TransactionReport report = new TransactionReport(out(), json, System.currentTimeMillis());
            OpenTransactions open = new OpenTransactions(admin, brokerId);
            switch (action) {
                case "list" ->
                    report.printList(
                            admin.listTransactions(new ListTransactionsOptions().filterOnDuration(leastDurationMs))
                                    .allByBrokerId()
                                    .get());
                case "describe" ->
                    report.printDescription(
                            transactionalId,
                            admin.describeTransactions(List.of(transactionalId))
                                    .description(transactionalId)
                                    .get());
                case "describe-producers" -> report.printProducers(open.producersOf(namedPartition(open)));
                case "find-hanging" ->
                    report.printHanging(open.hanging(
                            open.partitions(topic, partition),
                            System.currentTimeMillis() - TimeUnit.MINUTES.toMillis(maxTimeoutMinutes)));
                default -> admin.abortTransaction(toAbort(open)).all().get();
            }
        }
        return SUCCESS;
    }

    private TopicPartition namedPartition(OpenTransactions open) throws ExecutionException, InterruptedException {
        return open.partitions(topic, partition).get(0);
    }

    /** A producer that has no marker yet shows the coordinator epoch -1, and any real epoch will do for it. */
    private AbortTransactionSpec toAbort(OpenTransactions open) throws ExecutionException, InterruptedException {
        TopicPartition where = namedPartition(open);
        if (!has("--start-offset")) {
            return new AbortTransactionSpec(where, producerId, producerEpoch, Math.max(0, coordinatorEpoch));
        }
        ProducerState producer = open.producersOf(where).stream()
                .filter(state -> state.currentTransactionStartOffset().equals(OptionalLong.of(startOffset)))
                .findAny()
                .orElseThrow(() -> new ToolException("No open transaction starts at offset " + startOffset + " of "
                        + where + ". See describe-producers for those that are open."));
        return new AbortTransactionSpec(
                where,
                producer.producerId(),
                (short) producer.producerEpoch(),
                producer.coordinatorEpoch().orElse(0));
    }

    private void checkOptions() {
        requireAction(action, ACTIONS.keySet());
        List<String> taken = ACTIONS.getOrDefault(action, List.of());
        for (String option :
                ACTIONS.values().stream().flatMap(List::stream).sorted().toList()) {
            if (has(option) && !taken.contains(option)) {
                throw new ToolException(
                        action + " does not take " + option + ", only " + String.join(", ", taken) + ".");
            }
        }
        if (json.isSet() && action.equals("abort")) {
            throw new ToolException("abort prints nothing, so it does not take --json.");
        }
        switch (action) {
            case "describe" -> require("--transactional-id");
            case "describe-producers" -> require("--topic", "--partition");
            case "find-hanging" -> checkSearch();
            case "abort" -> checkAbort();
            default -> {}
        }
    }

    private void checkSearch() {
        if (topic == null && (brokerId == null || partition != null)) {
            throw new ToolException("find-hanging needs --topic, perhaps with --partition, or --broker-id.");
        }
        if (maxTimeoutMinutes < 0) {
            throw new ToolException("--max-transaction-timeout cannot be negative.");
        }
    }

    private void checkAbort() {
        require("--topic", "--partition");
        long given = Stream.of("--producer-id", "--producer-epoch", "--coordinator-epoch")
                .filter(this::has)
                .count();
        if (given != (has("--start-offset") ? 0 : 3)) {
            throw new ToolException(
                    "abort needs either --start-offset, or all of --producer-id, --producer-epoch and --coordinator-epoch.");
        }
    }

    private void require(String... options) {
        if (!Stream.of(options).allMatch(this::has)) {
            throw new ToolException(action + " needs " + String.join(" and ", options) + ".");
        }
    }
}
