package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Gives each case a topic and a group of one new name, and clients that are closed after it. */
abstract class Cases {
    static final Duration POLL = Duration.ofMillis(20);

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final String APACHE_SERIALIZATION = "org.apache.kafka.common.serialization.";

    final Cluster cluster;
    final String topic = "case-" + NAMES.incrementAndGet();
    final TopicPartition first = new TopicPartition(topic, 0);
    final TopicPartition second = new TopicPartition(topic, 1);

    private final List<Runnable> closeSteps = new ArrayList<>();

    Cases(Cluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void closeClients() {
        closeSteps.forEach(Runnable::run);
    }

    /** Keys and values in turn, on top of the cluster's address. */
    Map<String, Object> settings(Object... pairs) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", cluster.bootstrapServers());
        settings.put("retry.backoff.ms", 20);
        for (int i = 0; i < pairs.length; i += 2) {
            settings.put((String) pairs[i], pairs[i + 1]);
        }
        return settings;
    }

    void createTopic(int partitions) {
        create(new NewTopic(topic, Optional.of(partitions), Optional.empty()));
    }

    void create(NewTopic newTopic) {
        try (Admin admin = Admin.create(settings())) {
            assertThat(admin.createTopics(List.of(newTopic)).all()).succeedsWithin(Patience.LIMIT);
        }
    }

    Producer<String, String> producer(Object... pairs) {
        Map<String, Object> settings = settings(pairs);
        settings.putIfAbsent("key.serializer", APACHE_SERIALIZATION + "StringSerializer");
        settings.putIfAbsent("value.serializer", APACHE_SERIALIZATION + "StringSerializer");
        Producer<String, String> producer = new KafkaProducer<>(settings);
        closeSteps.add(() -> producer.close(Duration.ZERO));
        return producer;
    }

    Consumer<String, String> consumer(Object... pairs) {
        Map<String, Object> settings = settings(pairs);
        settings.putIfAbsent("key.deserializer", APACHE_SERIALIZATION + "StringDeserializer");
        settings.putIfAbsent("value.deserializer", APACHE_SERIALIZATION + "StringDeserializer");
        settings.putIfAbsent("auto.offset.reset", "earliest");
        settings.putIfAbsent("heartbeat.interval.ms", 50);
        settings.putIfAbsent("fetch.max.wait.ms", 20);
        Consumer<String, String> consumer = new KafkaConsumer<>(settings);
        closeSteps.add(() -> consumer.close(Duration.ZERO));
        return consumer;
    }

    /** Assigned the first partition. */
    Consumer<String, String> reader(Object... pairs) {
        var consumer = consumer(pairs);
        consumer.assign(List.of(first));
        return consumer;
    }

    /** Subscribed to the topic, in the group of the same name. */
    Consumer<String, String> member(Object... pairs) {
        var consumer = consumer(
                Stream.concat(Stream.of("group.id", topic), Stream.of(pairs)).toArray());
        consumer.subscribe(List.of(topic));
        return consumer;
    }

    void write(TopicPartition partition, String... values) {
        try (var producer = producer()) {
            Stream.of(values)
                    .map(value ->
                            producer.send(new ProducerRecord<>(partition.topic(), partition.partition(), null, value)))
                    .toList()
                    .forEach(sent -> assertThat(sent).succeedsWithin(Patience.LIMIT));
        }
    }

    static <V> List<ConsumerRecord<String, V>> readAtLeast(int count, Consumer<String, V> consumer) {
        List<ConsumerRecord<String, V>> read = new ArrayList<>();
        repeatUntil(count + " records", () -> consumer.poll(POLL).forEach(read::add), () -> read.size() >= count);
        return read;
    }

    static <V> List<V> values(int count, Consumer<String, V> consumer) {
        return readAtLeast(count, consumer).stream().map(ConsumerRecord::value).toList();
    }

    static void pollUntil(String what, BooleanSupplier done, Consumer<?, ?>... consumers) {
        repeatUntil(what, () -> Stream.of(consumers).forEach(consumer -> consumer.poll(POLL)), done);
    }

    /** Polls until that throws. */
    static void pollOn(Consumer<?, ?> consumer) {
        pollUntil("a failure", () -> false, consumer);
    }

    private static void repeatUntil(String what, Runnable step, BooleanSupplier done) {
        Patience.await(what).pollInterval(Duration.ofMillis(1)).until(() -> {
            step.run();
            return done.getAsBoolean();
        });
    }
}
