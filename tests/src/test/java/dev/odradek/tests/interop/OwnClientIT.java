package dev.odradek.tests.interop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.clients.producer.RecordMetadata;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.header.Header;
import dev.odradek.common.header.internals.RecordHeader;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our producer, consumer and admin client on real brokers, with Apache's client as the witness. */
class OwnClientIT {
    private static final int PARTITIONS = 3;
    private static final Duration POLL = Duration.ofMillis(100);

    private static Map<String, Object> settings(Cluster cluster, Map<String, ?> more) {
        Map<String, Object> settings = new HashMap<>(more);
        settings.put("bootstrap.servers", cluster.bootstrapServers());
        return settings;
    }

    private static Producer<String, String> producer(Cluster cluster, Map<String, ?> more) {
        return new KafkaProducer<>(settings(cluster, more), new StringSerializer(), new StringSerializer());
    }

    /** Each group reads the topic of its own name. */
    private static Map<String, Object> groupSettings(String topic) {
        return Map.of(
                "group.id",
                topic,
                "auto.offset.reset",
                "earliest",
                "heartbeat.interval.ms",
                200,
                "max.poll.records",
                100);
    }

    private static Consumer<String, String> member(Cluster cluster, String topic) {
        var consumer = new KafkaConsumer<>(
                settings(cluster, groupSettings(topic)), new StringDeserializer(), new StringDeserializer());
        consumer.subscribe(List.of(topic));
        return consumer;
    }

    private static List<ConsumerRecord<String, String>> readAtLeast(int count, Consumer<String, String> consumer) {
        List<ConsumerRecord<String, String>> read = new ArrayList<>();
        Patience.await(count + " records").pollInterval(Duration.ofMillis(1)).until(() -> {
            consumer.poll(POLL).forEach(read::add);
            return read.size() >= count;
        });
        return read;
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void recordsComeBackWholeAndKeysGoWhereApacheSendsThem(String codec) {
        Cluster cluster = Cluster.shared();
        String topic = "own-" + codec;
        cluster.clients().createTopic(topic, PARTITIONS);
        long nowMs = System.currentTimeMillis();
        List<ProducerRecord<String, String>> sent = new ArrayList<>();
        try (var producer = producer(cluster, Map.of("compression.type", codec))) {
            for (int i = 0; i < 500; i++) {
                String key = "ключ" + "k".repeat(i % 5) + i;
                String value = i % 50 == 0 ? null : "v".repeat(i == 7 ? 100_000 : i);
                List<Header> headers = List.of(new RecordHeader("n", key.getBytes(UTF_8)), new RecordHeader("n", null));
                int apachesChoice = Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % PARTITIONS;
                producer.send(new ProducerRecord<>(topic, null, nowMs - i, key, value, headers));
                sent.add(new ProducerRecord<>(topic, apachesChoice, nowMs - i, key, value, headers));
            }
        }

        try (var consumer = member(cluster, topic)) {
            assertThat(readAtLeast(sent.size(), consumer))
                    .map(got -> new ProducerRecord<>(
                            topic, got.partition(), got.timestamp(), got.key(), got.value(), got.headers()))
                    .containsExactlyInAnyOrderElementsOf(sent);
        }
        assertThat(cluster.clients().readAll(topic)).hasSameSizeAs(sent);
    }

    @Test
    void aGroupResumesExactlyWhereItStopped() {
        Cluster cluster = Cluster.shared();
        cluster.clients().createTopic("own-resumed", PARTITIONS);
        List<String> sent = IntStream.range(0, 1000).mapToObj(Integer::toString).toList();
        try (var producer = producer(cluster, Map.of("batch.size", 500))) {
            sent.forEach(value -> producer.send(new ProducerRecord<>("own-resumed", value)));
        }

        List<ConsumerRecord<String, String>> read = new ArrayList<>();
        for (int goal : List.of(250, sent.size())) {
            try (var consumer = member(cluster, "own-resumed")) {
                read.addAll(readAtLeast(goal - read.size(), consumer));
            }
        }

        assertThat(read).map(ConsumerRecord::value).containsExactlyInAnyOrderElementsOf(sent);
        assertThat(read).map(ConsumerRecord::partition).contains(0, 1, 2);
    }

    @Test
    void sharesAGroupWithApachesConsumer() {
        Cluster cluster = Cluster.shared();
        cluster.clients().createTopic("own-shared", 4);
        try (var ours = member(cluster, "own-shared");
                var theirs = cluster.clients().consumer(groupSettings("own-shared"))) {
            theirs.subscribe(List.of("own-shared"));
            Patience.await("two partitions each").until(() -> {
                ours.poll(POLL);
                theirs.poll(POLL);
                return ours.assignment().size() == 2 && theirs.assignment().size() == 2;
            });

            assertThat(Stream.concat(ours.assignment().stream(), theirs.assignment().stream())
                            .map(Object::toString))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aBatchThatTheBrokerRefusesDoesNotStopThoseBehindIt() throws Exception {
        Cluster cluster = Cluster.shared();
        try (var admin = Admin.create(settings(cluster, Map.of()));
                var producer = producer(cluster, Map.of("batch.size", 0))) {
            admin.createTopics(List.of(
                            new NewTopic("own-refused", 1, (short) 3).configs(Map.of("max.message.bytes", "1000"))))
                    .all()
                    .get();
            producer.send(new ProducerRecord<>("own-refused", "first")).get();

            var refused = producer.send(new ProducerRecord<>("own-refused", "x".repeat(2000)));
            var behind = Stream.generate(() -> producer.send(new ProducerRecord<>("own-refused", "behind")))
                    .limit(4)
                    .toList();

            assertThatThrownBy(refused::get).hasCauseInstanceOf(RecordTooLargeException.class);
            assertThat(behind).extracting(sent -> sent.get().offset()).containsExactly(1L, 2L, 3L, 4L);
        }
    }

    @Test
    void killingALeaderThatAlsoCoordinatesLosesRepeatsAndReordersNothing() throws Exception {
        String topic = "own-failover";
        try (Cluster cluster = Cluster.of(3).start()) {
            cluster.clients().createTopic(topic, PARTITIONS);
            AtomicBoolean stop = new AtomicBoolean();
            var writing = CompletableFuture.supplyAsync(() -> countUntil(stop, cluster, topic));
            List<ConsumerRecord<String, String>> read = new ArrayList<>();
            try (var consumer = member(cluster, topic)) {
                read.addAll(readAtLeast(300, consumer));
                coordinatorOf(topic, cluster).kill();
                read.addAll(readAtLeast(3000, consumer));
                stop.set(true);
                read.addAll(readAtLeast(writing.get() - read.size(), consumer));
                consumer.commitSync();

                assertThat(consumer.committed(consumer.assignment()).values())
                        .map(OffsetAndMetadata::offset)
                        .containsOnly((long) writing.get() / PARTITIONS);
            } finally {
                stop.set(true);
            }
            assertThat(read).hasSize(writing.get()).allMatch(got -> Long.parseLong(got.value()) == got.offset());
        }
    }

    private static Server coordinatorOf(String group, Cluster cluster) {
        cluster.clients().awaitFullIsr("__consumer_offsets");
        var partitions = cluster.clients().partitions("__consumer_offsets");
        return cluster.broker(partitions
                .get(Utils.toPositive(group.hashCode()) % partitions.size())
                .leader()
                .id());
    }

    /** Writes 0, 1, 2 and so on to every partition, and returns the number of records once all are acknowledged. */
    private static int countUntil(AtomicBoolean stop, Cluster cluster, String topic) {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try (var producer = producer(cluster, Map.of("batch.size", 200, "buffer.memory", 20_000))) {
            for (int number = 0; !stop.get(); number++) {
                for (int partition = 0; partition < PARTITIONS; partition++) {
                    sent.add(producer.send(new ProducerRecord<>(topic, partition, null, Integer.toString(number))));
                }
            }
        }
        assertThat(sent).extracting(Future::get).allMatch(RecordMetadata::hasOffset);
        return sent.size();
    }
}
