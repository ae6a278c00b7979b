package dev.odradek.tests.benchmark;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.RunningProgram;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** A new cluster of three brokers of one kind, on which rows are measured one after the other. */
final class Trial implements AutoCloseable {
    private static final int BROKERS = 3;
    private static final String SEGMENT_BYTES = String.valueOf(32 << 20);
    private static final Duration TIME_TO_FLUSH = Duration.ofMinutes(3);

    /** Retention keeps the topic small, since the first touch of fresh page cache can cost more than a broker does. */
    private static final Map<String, String> TOPIC_SETTINGS = Map.of(
            "min.insync.replicas",
            "2",
            "segment.bytes",
            SEGMENT_BYTES,
            "retention.bytes",
            SEGMENT_BYTES,
            "file.delete.delay.ms",
            "100");

    private final Implementation server;
    private final Cluster cluster;
    private final Clients clients;

    Trial(Implementation server) {
        this.server = server;
        cluster = Cluster.of(Collections.nCopies(BROKERS, server))
                .asShipped()
                .with("log.retention.check.interval.ms", 500)
                .with("log.initial.task.delay.ms", 0)
                .start();
        clients = cluster.clients();
    }

    Sample measure(Row row, int warmUpS, int measureS) {
        String topic = row.name();
        clients.createTopic(new NewTopic(topic, row.partitions(), (short) BROKERS).configs(TOPIC_SETTINGS));
        long[] report = runProducer(row, warmUpS, measureS);
        double bytes = (double) report[0] * row.recordBytes();

        assertThat(bytes).as("bytes acknowledged while measuring").isPositive();
        assertThat(storedRecords(topic, row.partitions()))
                .as("the sum of the end offsets, against the records acknowledged")
                .isEqualTo(report[3]);
        assertThat(clients.partitions(topic))
                .as("partitions, whose followers must have kept up")
                .allMatch(partition -> partition.isr().size() == BROKERS);
        clients.admin(admin -> admin.deleteTopics(List.of(topic)).all());
        return new Sample(row, server, (bytes / 1e6) / (report[1] / 1e9), (report[2] / 1e9) / (bytes / 1e9));
    }

    private long[] runProducer(Row row, int warmUpS, int measureS) {
        String pids = cluster.brokers().stream()
                .map(broker -> String.valueOf(broker.process().pid()))
                .collect(joining(","));
        try (RunningProgram producer = ApacheKafka.V4
                .java(ProducerLoad.class.getName(), List.of("-Xmx512M"), "warn")
                .args(row.name(), row.recordBytes(), warmUpS, measureS, pids)
                .args("bootstrap.servers=" + cluster.bootstrapServers(), row.producerSettings())
                .start()) {
            String report = producer.awaitExit(
                            TIME_TO_FLUSH.plusSeconds(warmUpS).plusSeconds(measureS))
                    .assertSucceeded()
                    .stdout();
            return Arrays.stream(report.strip().split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
        }
    }

    private long storedRecords(String topic, int partitions) {
        Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, partitions)
                .boxed()
                .collect(toMap(partition -> new TopicPartition(topic, partition), partition -> OffsetSpec.latest()));
        return clients.admin(admin -> admin.listOffsets(ends).all()).values().stream()
                .mapToLong(end -> end.offset())
                .sum();
    }

    @Override
    public void close() {
        cluster.close();
    }
}
