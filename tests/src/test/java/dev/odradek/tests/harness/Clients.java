package dev.odradek.tests.harness;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Apache's 3.9.2 clients, through which tests arrange and inspect a cluster without trusting ours. */
public record Clients(String bootstrapServers, Map<String, String> login) {
    private static final int ADMIN_TIMEOUT_S = 20;

    public Clients(String bootstrapServers) {
        this(bootstrapServers, Map.of());
    }

    public KafkaProducer<byte[], byte[]> producer(Map<String, ?> settings) {
        return new KafkaProducer<>(with(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    public KafkaConsumer<byte[], byte[]> consumer(Map<String, ?> settings) {
        return new KafkaConsumer<>(with(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Makes one call on a new Admin, which therefore remembers no broker that has since died. */
    public <T> T admin(Function<Admin, KafkaFuture<T>> call) {
        Admin admin = Admin.create(with(Map.of()));
        try {
            return call.apply(admin).get(ADMIN_TIMEOUT_S, SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw new AssertionError("An admin call failed", e);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    /** All the settings of such a client, these among them. They suit our client too. */
    public Map<String, Object> with(Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(login);
        all.putAll(settings);
        all.put("bootstrap.servers", bootstrapServers);
        return all;
    }

    /** With the cluster's default number of replicas. */
    public void createTopic(String name, int partitions) {
        createTopic(new NewTopic(name, partitions, (short) -1));
    }

    public void createTopic(NewTopic topic) {
        admin(admin -> admin.createTopics(List.of(topic)).all());
        awaitFullIsr(topic.name());
    }

    public List<TopicPartitionInfo> partitions(String topic) {
        return admin(admin ->
                        admin.describeTopics(List.of(topic)).topicNameValues().get(topic))
                .partitions();
    }

    public void awaitFullIsr(String topic) {
        Patience.await("every replica of " + topic + " is in sync")
                .untilAsserted(() -> assertThat(partitions(topic)).allSatisfy(partition -> {
                    assertThat(partition.leader()).isNotNull();
                    assertThat(partition.isr()).containsExactlyInAnyOrderElementsOf(partition.replicas());
                }));
    }

    public void awaitBrokerCount(int count) {
        Patience.await(bootstrapServers + " knows " + count + " brokers")
                .untilAsserted(() -> assertThat(
                                admin(admin -> admin.describeCluster().nodes()).size())
                        .isEqualTo(count));
    }

    /** Everything that the topic holds, in order within each partition. */
    public List<ConsumerRecord<byte[], byte[]>> readAll(String topic) {
        return read(topic, "read_uncommitted");
    }

    /** As {@link #readAll}, without aborted transactions, and up to the first open one. */
    public List<ConsumerRecord<byte[], byte[]>> readCommitted(String topic) {
        return read(topic, "read_committed");
    }

    private List<ConsumerRecord<byte[], byte[]>> read(String topic, String isolation) {
        List<TopicPartition> partitions = partitions(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList();
        try (var consumer =
                consumer(Map.of("fetch.max.wait.ms", 50, "max.poll.records", 100_000, "isolation.level", isolation))) {
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
            Patience.await("the end of " + topic)
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
                        return partitions.stream()
                                .allMatch(partition -> consumer.position(partition) >= ends.get(partition));
                    });
            return records;
        }
    }
}
