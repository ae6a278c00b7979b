package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.load.ColdReader;
import dev.odradek.tests.benchmark.load.Values;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Segments;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A topic on the first of the shared brokers alone, filled as quickly as can be and deleted at the end. */
record OldData(Trial trial, String topic, int partitions) implements AutoCloseable {
    static final int RECORD_BYTES = ColdReader.RECORD_BYTES;

    private static final Map<String, Object> QUICKLY = Map.of("acks", "1", "batch.size", 256 << 10, "linger.ms", 1_000);

    /** Returns once consumers see all the records and the disk has them. */
    void fill(long records) {
        Clients clients = trial.threeBrokers();
        Map<Integer, List<Integer>> replicas = new HashMap<>();
        topicPartitions().forEach(partition -> replicas.put(partition.partition(), List.of(leader().id())));
        clients.createTopic(new NewTopic(topic, replicas).configs(Map.of("min.insync.replicas", "1")));
        byte[][] values = Values.ofSize(RECORD_BYTES);
        try (var producer = clients.producer(QUICKLY)) {
            for (int i = 0; i < records; i++) {
                producer.send(new ProducerRecord<>(topic, i % partitions, null, values[i % values.length]));
            }
        }
        new Program("sync", "sync", filesOn(leader())).run().assertSucceeded();
        try (var consumer = clients.consumer(Map.of())) {
            Patience.await("all records of " + topic)
                    .untilAsserted(() -> assertThat(consumer.endOffsets(topicPartitions()).values().stream()
                                    .mapToLong(end -> end)
                                    .sum())
                            .isEqualTo(records));
        }
    }

    Server leader() {
        return trial.cluster().broker(0);
    }

    List<TopicPartition> topicPartitions() {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new TopicPartition(topic, partition))
                .toList();
    }

    List<Path> filesOn(Server broker) {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new Segments(broker, topic, partition).folder())
                .flatMap(folder -> Folders.list(folder, ".log").stream())
                .toList();
    }

    long bytesOn(Server broker) {
        return filesOn(broker).stream()
                .mapToLong(file -> file.toFile().length())
                .sum();
    }

    @Override
    public void close() {
        trial.threeBrokers().admin(admin -> admin.deleteTopics(List.of(topic)).all());
    }
}
