package dev.odradek.tools;

import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.serialization.ByteArraySerializer;
import dev.odradek.network.Alarm;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.perf.LoadArguments;
import dev.odradek.tools.perf.MetricsTable;
import dev.odradek.tools.perf.Payloads;
import dev.odradek.tools.perf.ProducerReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-producer-perf-test",
        description =
                "Measures a producer's throughput and latency. Exits with 1 unless every record was acknowledged.")
public final class ProducerPerfCommand extends Tool {

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Option(names = "--topic", paramLabel = "NAME", required = true, description = "The topic to write to.")
    private String topic = "";

    @Option(names = "--num-records", paramLabel = "N", required = true, description = "How many records to send.")
    private long recordCount;

    @Option(
            names = "--throughput",
            paramLabel = "N",
            required = true,
            description = "Records a second, or -1 for no limit.")
    private double recordsPerSecond;

    @Option(names = "--record-size", paramLabel = "BYTES", description = "Send so many random letters.")
    private int recordBytes;

    @Option(names = "--payload-file", paramLabel = "FILE", description = "Send random lines of this UTF-8 file.")
    private @Nullable Path payloadFile;

    @Option(
            names = "--payload-delimiter",
            paramLabel = "TEXT",
            description = "What ends a record in that file. Default: \\n.")
    private String payloadDelimiter = "\\n";

    @Option(names = "--payload-monotonic", description = "Send 0, 1, 2 and so on.")
    private boolean monotonic;

    @Option(names = "--producer-props", paramLabel = "KEY=VALUE", arity = "1..*", description = "Producer settings.")
    private List<String> pairs = new ArrayList<>();

    @Option(names = "--producer.config", paramLabel = "FILE", description = "A file of them, over which those win.")
    private @Nullable Path settingsFile;

    @Option(names = "--print-metrics", description = "Print the producer's metrics at the end.")
    private boolean printMetrics;

    @Option(
            names = "--transaction-duration-ms",
            paramLabel = "MS",
            description = "Above 0: write in transactions this long.")
    private long transactionMs;

    @Option(names = "--transactional-id", paramLabel = "ID", description = "The id for those transactions.")
    private String transactionalId = "performance-producer-default-transactional-id";

    private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

    public static void main(String[] args) {
        new ProducerPerfCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-producer-perf-test.sh --bootstrap-server localhost:9092 --topic load --num-records 1000000 \\
                  --record-size 100 --throughput -1 --producer-props acks=all
                """;
    }

    @Override
    public Integer call() throws InterruptedException {
        checkOptions();
        Payloads payloads = payloads();
        Map<String, Object> settings = new HashMap<>(Map.of("client.id", "perf-producer-client"));
        settings.putAll(KeyValues.of(settingsFile, pairs));
        if (transactionMs > 0 && (has("--transactional-id") || !settings.containsKey("transactional.id"))) {
            settings.put("transactional.id", transactionalId);
        }
        try (Producer<byte[], byte[]> producer = brokers.connect(
                settings, given -> new KafkaProducer<>(given, new ByteArraySerializer(), new ByteArraySerializer()))) {
            if (transactionMs > 0) {
                producer.initTransactions();
            }
            ProducerReport report = new ProducerReport(out(), Alarm.nowMs());
            send(producer, payloads, report);
            producer.flush();
            Exception failure = firstFailure.get();
            if (failure != null) {
                throw new ToolException("Stopped with " + report.acknowledged() + " of " + recordCount
                        + " records acknowledged: " + describe(failure));
            }
            report.printTotal(Alarm.nowMs());
            if (printMetrics) {
                MetricsTable.print(producer.metrics(), out());
            }
        }
        return SUCCESS;
    }

    private void checkOptions() {
        LoadArguments.requireTopicName(topic);
        LoadArguments.requirePositive("--num-records", recordCount);
        if (recordsPerSecond == 0 || Double.isNaN(recordsPerSecond)) {
            throw new ToolException("--throughput must be above 0, or -1 for no limit.");
        }
        if (transactionMs < 0) {
            throw new ToolException("--transaction-duration-ms must be above 0, or 0 for no transactions.");
        }
        if (transactionMs == 0 && has("--transactional-id")) {
            warn("--transactional-id has no effect without --transaction-duration-ms.");
        }
        if (payloadFile == null && has("--payload-delimiter")) {
            warn("--payload-delimiter has no effect without --payload-file.");
        }
    }

    private Payloads payloads() {
        if (Stream.of("--record-size", "--payload-file", "--payload-monotonic")
                        .filter(this::has)
                        .count()
                != 1) {
            throw new ToolException("Give exactly one of --record-size, --payload-file and --payload-monotonic.");
        }
        if (payloadFile == null) {
            return monotonic ? Payloads.counting() : Payloads.letters(recordBytes);
        }
        List<byte[]> values = Payloads.read(payloadFile, payloadDelimiter);
        out().println("Reading payloads from: " + payloadFile.toAbsolutePath());
        out().println("Number of messages read: " + values.size());
        return Payloads.anyOf(values);
    }

    private void send(Producer<byte[], byte[]> producer, Payloads payloads, ProducerReport report)
            throws InterruptedException {
        long startMs = Alarm.nowMs();
        long begunMs = startMs;
        if (transactionMs > 0) {
            producer.beginTransaction();
        }
        for (long number = 0; number < recordCount && firstFailure.get() == null; number++) {
            if (transactionMs > 0 && Alarm.nowMs() - begunMs >= transactionMs) {
                producer.commitTransaction();
                producer.beginTransaction();
                begunMs = Alarm.nowMs();
            }
            byte[] value = payloads.next(number);
            long sentMs = Alarm.nowMs();
            producer.send(new ProducerRecord<>(topic, value), (where, failure) -> {
                if (failure == null) {
                    report.onAcknowledged(value.length, sentMs, Alarm.nowMs());
                } else {
                    firstFailure.compareAndSet(null, failure);
                }
            });
            if (recordsPerSecond > 0) {
                long aheadMs = (long) ((number + 1) * 1000 / recordsPerSecond) - (Alarm.nowMs() - startMs);
                if (aheadMs > 0) {
                    Thread.sleep(aheadMs);
                }
            }
        }
        if (transactionMs > 0) {
            producer.commitTransaction();
        }
    }
}
