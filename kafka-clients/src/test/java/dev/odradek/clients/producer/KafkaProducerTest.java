package dev.odradek.clients.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.common.MetricName;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.network.ScriptedBroker;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.MetadataResponse;
import dev.odradek.protocol.message.ProduceResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KafkaProducerTest {
    private static final ProducerRecord<String, String> RECORD = new ProducerRecord<>("topic", "value");

    @AutoClose
    private final ScriptedBroker broker = new ScriptedBroker();

    private KafkaProducer<String, String> producer(Map<String, ?> more) {
        Map<String, Object> settings =
                new HashMap<>(Map.of("bootstrap.servers", broker.address().toString()));
        settings.putAll(more);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    private static ProduceResponse answer(ErrorCode error, long offset) {
        var partition = new ProduceResponse.Partition().errorCode(error).baseOffset(offset);
        return new ProduceResponse()
                .responses(List.of(new ProduceResponse.Topic().name("topic").partitionResponses(List.of(partition))));
    }

    @Test
    void refusesSettingsThatContradictEachOther() {
        assertThatThrownBy(() -> producer(Map.of("enable.idempotence", true, "acks", 1)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("acks");
        assertThatThrownBy(() -> producer(Map.of("delivery.timeout.ms", 10)))
                .hasMessageContaining("delivery.timeout.ms");
        assertThatThrownBy(() -> producer(Map.of("transactional.id", "t", "acks", 1)))
                .hasMessageContaining("transactional.id");
    }

    @Test
    void leavesAFrozenLeaderWithoutWaitingForTheRequestToTimeOut() throws Exception {
        try (ScriptedBroker successor = new ScriptedBroker();
                var producer = producer(Map.of("request.timeout.ms", 100_000))) {
            broker.joinedBy(successor);
            var sent = producer.send(RECORD);
            broker.next(ApiKey.PRODUCE);

            broker.freeze();
            successor.always(ApiKey.METADATA, successor::metadata);
            successor.next(ApiKey.PRODUCE).answer(answer(ErrorCode.NONE, 40));

            assertThat(sent.get().offset()).isEqualTo(40);
        }
    }

    @Test
    void flushSendsWhatLingersAndEachRecordGetsItsOwnOffset() throws Exception {
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NONE, 40));
        List<Long> heard = new CopyOnWriteArrayList<>();
        try (var producer = producer(Map.of("linger.ms", 600_000))) {
            producer.send(RECORD, (metadata, failure) -> {
                throw new AssertionError("a callback that throws harms no other");
            });
            var second = producer.send(RECORD, (metadata, failure) -> heard.add(metadata.offset()));

            producer.flush();

            assertThat(heard).containsExactly(41L);
            assertThat(second.get(0, TimeUnit.SECONDS).offset()).isEqualTo(41);
        }
    }

    /** Appends a mark to each value, and reports outcomes to the list under the key {@code heard}. */
    public static final class Marker implements ProducerInterceptor<String, String> {
        private List<String> heard = new ArrayList<>();

        @Override
        @SuppressWarnings("unchecked")
        public void configure(Map<String, ?> configs) {
            heard = (List<String>) Objects.requireNonNull(configs.get("heard"));
        }

        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            return new ProducerRecord<>(record.topic(), record.value() + "!");
        }

        @Override
        public void onAcknowledgement(RecordMetadata metadata, @Nullable Exception failure) {
            heard.add(failure == null ? metadata.serializedValueSize() + " bytes" : "failed");
            throw new IllegalStateException("an interceptor that throws harms no other");
        }

        @Override
        public void close() {
            heard.add("closed");
        }
    }

    @Test
    void interceptorsChangeRecordsAndHearEachOutcomeBeforeTheCallback() {
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NONE, 0));
        List<String> heard = new CopyOnWriteArrayList<>();
        var producer =
                producer(Map.of("interceptor.classes", List.of(Marker.class, Marker.class.getName()), "heard", heard));
        producer.send(RECORD, (metadata, failure) -> heard.add("callback"));
        producer.close();

        assertThatThrownBy(() -> producer.send(RECORD)).isInstanceOf(IllegalStateException.class);
        assertThat(heard).containsExactly("7 bytes", "7 bytes", "callback", "closed", "closed", "failed", "failed");
    }

    @Test
    void apachesPartitionerNamesSelectOursAndAWrongOneNamesItsKey() throws Exception {
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NONE, 3));
        for (String name :
                List.of("RoundRobinPartitioner", "UniformStickyPartitioner", "internals.DefaultPartitioner")) {
            try (var producer = producer(Map.of("partitioner.class", "org.apache.kafka.clients.producer." + name))) {
                assertThat(producer.send(RECORD).get()).hasToString("topic-0@3");
            }
        }
        assertThatThrownBy(() -> producer(Map.of("partitioner.class", String.class)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("partitioner.class");
    }

    @Test
    void metricsCountWhatASplitBatchWentThrough() throws Exception {
        try (var producer = producer(Map.of("linger.ms", 600_000, "client.id", "c", "buffer.memory", 50_000))) {
            var large = producer.send(RECORD);
            var small = producer.send(RECORD);
            var flushed = CompletableFuture.runAsync(producer::flush);
            broker.next(ApiKey.PRODUCE).answer(answer(ErrorCode.MESSAGE_TOO_LARGE, -1));
            broker.next(ApiKey.PRODUCE).answer(answer(ErrorCode.MESSAGE_TOO_LARGE, -1));
            broker.next(ApiKey.PRODUCE).answer(answer(ErrorCode.NONE, 9));
            flushed.join();

            assertThatThrownBy(large::get).hasCauseInstanceOf(RecordTooLargeException.class);
            assertThat(small.get().offset()).isEqualTo(9);
            assertThat(Stream.of(
                                    "batch-split-total",
                                    "record-send-total",
                                    "record-error-total",
                                    "request-total",
                                    "buffer-available-bytes")
                            .map(name -> new MetricName(name, "producer-metrics", "", Map.of("client-id", "c")))
                            .map(name -> Objects.requireNonNull(
                                            producer.metrics().get(name))
                                    .metricValue()))
                    .containsExactly(1.0, 4.0, 1.0, 3.0, 50_000.0);
        }
    }

    @Test
    void aWaitingSendGetsEvenASmallAmountOfFreedMemory() throws Exception {
        try (var producer = producer(Map.of("buffer.memory", 10_000, "batch.size", 0))) {
            producer.send(new ProducerRecord<>("topic", "x".repeat(300)));
            var held = broker.next(ApiKey.PRODUCE);
            producer.send(new ProducerRecord<>("topic", "x".repeat(9500)));
            var waiting = CompletableFuture.supplyAsync(() -> producer.send(RECORD));
            await().until(() -> producer.metrics().values().stream()
                    .anyMatch(metric -> metric.metricName().name().equals("waiting-threads")
                            && metric.metricValue().equals(1.0)));

            held.answer(answer(ErrorCode.NONE, 0));

            assertThat(waiting.get(10, TimeUnit.SECONDS)).isNotDone();
            producer.close(Duration.ZERO);
        }
    }

    private void growToTwoPartitions() {
        broker.always(ApiKey.METADATA, () -> {
            var metadata = broker.metadata();
            var topic = metadata.topics().get(0);
            topic.partitions(List.of(topic.partitions().get(0), new MetadataResponse.Partition().partitionIndex(1)));
            return metadata;
        });
    }

    @Test
    void batchesDoNotLingerWhileASendWaitsForTheirMemory() throws Exception {
        growToTwoPartitions();
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NONE, 5));
        var producer = producer(
                Map.of("linger.ms", 600_000, "batch.size", 1000, "buffer.memory", 1000, "max.block.ms", 20_000));
        try {
            var lingering = producer.send(new ProducerRecord<>("topic", 0, "key", "value"));

            producer.send(new ProducerRecord<>("topic", 1, "key", "value"));

            assertThat(lingering.get(20, TimeUnit.SECONDS).offset()).isEqualTo(5);
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    @Test
    void partitionsForSeesNewPartitionsWithoutASend() {
        try (var producer = producer(Map.of("metadata.max.age.ms", 100))) {
            assertThat(producer.partitionsFor("topic")).hasSize(1);

            growToTwoPartitions();

            await().untilAsserted(
                            () -> assertThat(producer.partitionsFor("topic")).hasSize(2));
        }
    }

    @Test
    void anOversizedRecordFailsAlone() throws Exception {
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NONE, 0));
        try (var producer = producer(Map.of("max.request.size", 1000))) {
            var before = producer.send(RECORD);
            var large = producer.send(new ProducerRecord<>("topic", "x".repeat(1000)));
            var after = producer.send(RECORD);

            assertThatThrownBy(large::get)
                    .hasCauseInstanceOf(RecordTooLargeException.class)
                    .hasMessageContaining("max.request.size");
            assertThat(List.of(before.get(), after.get())).allMatch(RecordMetadata::hasOffset);
        }
    }

    @Test
    void fullMemoryRefusesASendUntilABatchIsAcknowledged() throws Exception {
        try (var producer = producer(Map.of("buffer.memory", 100, "max.block.ms", 50))) {
            await().ignoreException(TimeoutException.class)
                    .until(() -> producer.partitionsFor("topic").size() == 1);
            var first = producer.send(RECORD);
            var held = broker.next(ApiKey.PRODUCE);

            assertThatThrownBy(producer.send(RECORD)::get).hasCauseInstanceOf(BufferExhaustedException.class);
            held.answer(answer(ErrorCode.NONE, 0));
            first.get();
            var third = producer.send(RECORD);
            broker.next(ApiKey.PRODUCE).answer(answer(ErrorCode.NONE, 1));

            assertThat(third.get().offset()).isOne();
        }
    }

    @Test
    void theDeliveryTimeoutNamesTheLastRefusal() {
        broker.always(ApiKey.PRODUCE, () -> answer(ErrorCode.NOT_ENOUGH_REPLICAS, -1));
        try (var producer = producer(Map.of("request.timeout.ms", 1000, "delivery.timeout.ms", 1005))) {
            assertThatThrownBy(producer.send(RECORD)::get)
                    .hasCauseInstanceOf(TimeoutException.class)
                    .hasMessageContaining("min.insync.replicas");
        }
    }

    @Test
    void aCallbackMayCloseTheProducer() throws Exception {
        var producer = producer(Map.of("batch.size", 0));
        producer.send(RECORD);
        var held = broker.next(ApiKey.PRODUCE);
        producer.send(RECORD, (metadata, failure) -> producer.close());
        var unanswered = producer.send(RECORD);

        held.answer(answer(ErrorCode.NONE, 0));
        broker.next(ApiKey.PRODUCE).answer(answer(ErrorCode.NONE, 1));

        assertThatThrownBy(unanswered::get).hasMessageContaining("closed");
        assertThatThrownBy(() -> producer.send(RECORD)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void closingUnderManySendersEndsEveryAcceptedRecordExactlyOnce() throws Exception {
        var producer = producer(Map.of("batch.size", 200, "buffer.memory", 20_000));
        Queue<AtomicInteger> endings = new ConcurrentLinkedQueue<>();
        Runnable sendUntilClosed = () -> assertThatThrownBy(() -> {
                    while (true) {
                        AtomicInteger count = new AtomicInteger();
                        producer.send(RECORD, (metadata, failure) -> count.incrementAndGet());
                        endings.add(count);
                    }
                })
                .isInstanceOf(IllegalStateException.class);
        var senders = Stream.generate(
                        () -> CompletableFuture.runAsync(sendUntilClosed, task -> new Thread(task).start()))
                .limit(4)
                .toList();
        broker.next(ApiKey.PRODUCE);

        producer.close(Duration.ZERO);

        senders.forEach(CompletableFuture::join);
        await().untilAsserted(() -> assertThat(endings).isNotEmpty().allMatch(count -> count.get() == 1));
    }
}
