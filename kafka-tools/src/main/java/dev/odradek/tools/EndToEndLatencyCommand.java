package dev.odradek.tools;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRecords;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.serialization.ByteArrayDeserializer;
import dev.odradek.common.serialization.ByteArraySerializer;
import dev.odradek.tools.cli.BrokerOptions;
import dev.odradek.tools.cli.KeyValues;
import dev.odradek.tools.cli.Tool;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.perf.LoadArguments;
import dev.odradek.tools.perf.Payloads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "kafka-e2e-latency",
        description = "Sends one record at a time, and measures how long it takes until a consumer has it.")
public final class EndToEndLatencyCommand extends Tool {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int RECORDS_PER_SAMPLE_LINE = 1000;
    private static final long NS_PER_MS = 1_000_000;

    @Parameters(index = "0", paramLabel = "BROKERS", description = "HOST:PORT,...")
    private String bootstrapServers = "";

    @Parameters(index = "1", paramLabel = "TOPIC", description = "One that nothing else writes to. Created if missing.")
    private String topic = "";

    @Parameters(index = "2", paramLabel = "RECORDS", description = "How many to send.")
    private int recordCount;

    @Parameters(index = "3", paramLabel = "ACKS", description = "1 or all.")
    private String acks = "";

    @Parameters(index = "4", paramLabel = "BYTES", description = "The size of a record.")
    private int recordBytes;

    @Parameters(index = "5", arity = "0..1", paramLabel = "FILE", description = "Client settings.")
    private @Nullable Path settingsFile;

    public static void main(String[] args) {
        new EndToEndLatencyCommand().runAndExit(args);
    }

    @Override
    protected String examples() {
        return """
                # 10,000 records of 100 bytes, each acknowledged by all replicas in sync:
                kafka-e2e-latency.sh localhost:9092 quiet 10000 all 100
                """;
    }

    @Override
    public Integer call() throws ExecutionException, InterruptedException {
        LoadArguments.requireTopicName(topic);
        LoadArguments.requirePositive("The number of records", recordCount);
        if (!List.of("1", "all", "-1").contains(acks.toLowerCase(Locale.ROOT))) {
            throw new ToolException("ACKS is '" + acks + "', but must be 1 or all: each record is waited for.");
        }
        Payloads payloads = Payloads.letters(recordBytes);
        createTopicIfMissing();
        try (var producer = new KafkaProducer<>(
                        settings(Map.of("acks", acks, "linger.ms", 0)),
                        new ByteArraySerializer(),
                        new ByteArraySerializer());
                var consumer = new KafkaConsumer<>(
                        settings(Map.of("enable.auto.commit", false, "fetch.min.bytes", 1)),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = producer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.endOffsets(partitions).forEach(consumer::seek);
            measure(producer, consumer, payloads);
        }
        return SUCCESS;
    }

    private Map<String, Object> settings(Map<String, ?> fixed) {
        Map<String, Object> settings = new HashMap<>(KeyValues.of(settingsFile, List.of()));
        settings.putAll(fixed);
        settings.put("bootstrap.servers", bootstrapServers);
        return settings;
    }

    private void createTopicIfMissing() throws ExecutionException, InterruptedException {
        try (Admin admin = new BrokerOptions().connect(settings(Map.of()), Admin::create)) {
            if (!admin.listTopics().names().get().contains(topic)) {
                out().println("Topic \"" + topic
                        + "\" does not exist. Will create topic with 1 partition(s) and replication factor = 1");
                admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1)))
                        .all()
                        .get();
            }
        }
    }

    private void measure(Producer<byte[], byte[]> producer, Consumer<byte[], byte[]> consumer, Payloads payloads)
            throws ExecutionException, InterruptedException {
        Histogram latenciesMs = new Histogram(4);
        long totalNs = 0;
        for (int number = 0; number < recordCount; number++) {
            byte[] value = payloads.next(number);
            long startNs = System.nanoTime();
            producer.send(new ProducerRecord<>(topic, value)).get();
            ConsumerRecords<byte[], byte[]> received = consumer.poll(PATIENCE);
            long elapsedNs = System.nanoTime() - startNs;
            requireOnly(value, received);
            if (number % RECORDS_PER_SAMPLE_LINE == 0) {
                out().println(number + "\t" + elapsedNs / (double) NS_PER_MS);
            }
            totalNs += elapsedNs;
            latenciesMs.recordValue(elapsedNs / NS_PER_MS);
        }
        out().printf(Locale.ROOT, "Avg latency: %.4f ms%n", totalNs / (double) NS_PER_MS / recordCount);
        out().printf(
                        Locale.ROOT,
                        "Percentiles: 50th = %d, 99th = %d, 99.9th = %d%n",
                        latenciesMs.getValueAtPercentile(50),
                        latenciesMs.getValueAtPercentile(99),
                        latenciesMs.getValueAtPercentile(99.9));
    }

    private void requireOnly(byte[] sent, ConsumerRecords<byte[], byte[]> received) {
        if (received.isEmpty()) {
            throw new ToolException("A record did not come back in " + PATIENCE.toSeconds()
                    + " s. Check that the replicas of " + topic + " are in sync.");
        }
        if (received.count() > 1
                || !Arrays.equals(sent, received.iterator().next().value())) {
            throw new ToolException("Another producer writes to " + topic + ". Measure on a topic that is not in use.");
        }
    }
}
