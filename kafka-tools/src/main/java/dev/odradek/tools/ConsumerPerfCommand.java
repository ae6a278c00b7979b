package dev.odradek.tools;

import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRebalanceListener;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.ConsumerRecords;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.serialization.ByteArrayDeserializer;
import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.perf.ConsumerReport;
import dev.odradek.tools.perf.LoadArguments;
import dev.odradek.tools.perf.MetricsTable;
import java.nio.file.Path;
import java.text.SimpleDateFormat;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "kafka-consumer-perf-test",
        description = "Measures a consumer's throughput. Exits with 1 if the records run out first.")
public final class ConsumerPerfCommand extends Tool {
    private static final Duration POLL = Duration.ofMillis(100);

    @Mixin
    private final BrokerOptions brokers = new BrokerOptions();

    @Option(names = "--topic", paramLabel = "NAME", required = true, description = "The topic to read.")
    private String topic = "";

    @Option(names = "--messages", paramLabel = "N", required = true, description = "Read at least so many records.")
    private long recordCount;

    @Option(names = "--group", paramLabel = "ID", description = "The group to join. Default: a new one.")
    private String group = "perf-consumer-" + ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(names = "--from-latest", description = "Without committed offsets, start at the end and not the beginning.")
    private boolean fromLatest;

    @Option(
            names = "--fetch-size",
            paramLabel = "BYTES",
            description = "Sets max.partition.fetch.bytes. Default: 1048576.")
    private int fetchBytes = 1 << 20;

    @Option(
            names = "--socket-buffer-size",
            paramLabel = "BYTES",
            description = "Sets receive.buffer.bytes. Default: 2097152.")
    private int socketBufferBytes = 2 << 20;

    @Option(
            names = "--consumer.config",
            paramLabel = "FILE",
            description = "Consumer settings. The four above win over it.")
    private @Nullable Path settingsFile;

    @Option(
            names = "--timeout",
            paramLabel = "MS",
            arity = "0..1",
            fallbackValue = "10000",
            description = "Give up after so long without a record. Default: 10000.")
    private long timeoutMs = 10_000;

    @Option(names = "--show-detailed-stats", description = "Print a row for each interval in place of the total.")
    private boolean detailed;

    @Option(names = "--reporting-interval", paramLabel = "MS", description = "That interval. Default: 5000.")
    private long intervalMs = 5_000;

    @Option(names = "--date-format", paramLabel = "PATTERN", description = "Default: yyyy-MM-dd HH:mm:ss:SSS.")
    private String datePattern = "yyyy-MM-dd HH:mm:ss:SSS";

    @Option(names = "--hide-header", description = "Leave out the names of the columns.")
    private boolean hideHeader;

    @Option(names = "--print-metrics", description = "Print the consumer's metrics at the end.")
    private boolean printMetrics;

    @Option(
            names = {"--threads", "--num-fetch-threads"},
            paramLabel = "N",
            description = "Has no effect, as in Kafka.")
    private int @Nullable [] threads;

    public static void main(String[] args) {
        new ConsumerPerfCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                kafka-consumer-perf-test.sh --bootstrap-server localhost:9092 --topic load --messages 1000000
                """;
    }

    @Override
    public Integer call() {
        LoadArguments.requireTopicName(topic);
        LoadArguments.requirePositive("--messages", recordCount);
        LoadArguments.requirePositive("--timeout", timeoutMs);
        LoadArguments.requirePositive("--reporting-interval", intervalMs);
        LongFunction<String> dates = dates();
        if (threads != null) {
            warn("--threads and --num-fetch-threads have no effect: one thread reads.");
        }
        try (Consumer<byte[], byte[]> consumer = brokers.connect(
                settings(),
                given -> new KafkaConsumer<>(given, new ByteArrayDeserializer(), new ByteArrayDeserializer()))) {
            if (!hideHeader) {
                out().println(ConsumerReport.header(detailed));
            }
            ConsumerReport report = new ConsumerReport(out(), dates, System.currentTimeMillis());
            consumer.subscribe(List.of(topic), new RebalanceClock(report));
            read(consumer, report);
            if (detailed) {
                report.printInterval(System.currentTimeMillis());
            } else {
                report.printTotal(System.currentTimeMillis());
            }
            if (printMetrics) {
                MetricsTable.print(consumer.metrics(), out());
            }
            if (report.records() < recordCount) {
                throw new ToolException(
                        "Read " + report.records() + " of " + recordCount + " records, and no more came in " + timeoutMs
                                + " ms. Fill " + topic + " first, or raise --timeout." + otherSpelling(consumer));
            }
        }
        return SUCCESS;
    }

    /** Subscribing may have created a misspelt topic, so the name itself does not count. */
    private String otherSpelling(Consumer<byte[], byte[]> consumer) {
        return Spelling.suggestion(
                topic,
                consumer.listTopics().keySet().stream()
                        .filter(name -> !name.equals(topic))
                        .toList());
    }

    private LongFunction<String> dates() {
        try {
            SimpleDateFormat format = new SimpleDateFormat(datePattern);
            return format::format;
        } catch (IllegalArgumentException e) {
            throw new ToolException("Invalid --date-format '" + datePattern + "': " + e.getMessage(), e);
        }
    }

    private Map<String, Object> settings() {
        Map<String, Object> settings = new HashMap<>(Map.of("client.id", "perf-consumer-client", "check.crcs", false));
        settings.putAll(KeyValues.of(settingsFile, List.of()));
        settings.put("group.id", group);
        settings.put("auto.offset.reset", fromLatest ? "latest" : "earliest");
        settings.put("max.partition.fetch.bytes", fetchBytes);
        settings.put("receive.buffer.bytes", socketBufferBytes);
        return settings;
    }

    private void read(Consumer<byte[], byte[]> consumer, ConsumerReport report) {
        long lastRecordMs = System.currentTimeMillis();
        while (report.records() < recordCount) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
            long nowMs = System.currentTimeMillis();
            if (!records.isEmpty()) {
                lastRecordMs = nowMs;
            } else if (nowMs - lastRecordMs > timeoutMs) {
                return;
            }
            if (detailed && nowMs - report.lastRowMs() >= intervalMs) {
                report.printInterval(nowMs);
            }
            for (ConsumerRecord<byte[], byte[]> record : records) {
                report.onRecord(Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize()));
            }
        }
    }

    private record RebalanceClock(ConsumerReport report) implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            report.onRevoked(System.currentTimeMillis());
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            report.onAssigned(System.currentTimeMillis());
        }
    }
}
