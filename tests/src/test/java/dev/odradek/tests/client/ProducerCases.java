package dev.odradek.tests.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.producer.Partitioner;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerInterceptor;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.clients.producer.RecordMetadata;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.header.Header;
import dev.odradek.common.header.internals.RecordHeader;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

abstract class ProducerCases extends Cases {
    private static final int FOREVER_MS = 100_000;

    ProducerCases(Cluster cluster) {
        super(cluster);
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void recordsComeBackWholeAndKeysGoWhereApacheSendsThem(String codec) {
        createTopic(3);
        long nowMs = System.currentTimeMillis();
        List<ProducerRecord<String, String>> sent = new ArrayList<>();
        try (var producer = producer("compression.type", codec)) {
            for (int i = 0; i < 500; i++) {
                String key = "ключ" + "k".repeat(i % 5) + i;
                String value = i % 50 == 0 ? null : "v".repeat(i == 7 ? 100_000 : i);
                List<Header> headers = List.of(new RecordHeader("n", key.getBytes(UTF_8)), new RecordHeader("n", null));
                int apachesChoice = Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % 3;
                producer.send(new ProducerRecord<>(topic, null, nowMs - i, key, value, headers));
                sent.add(new ProducerRecord<>(topic, apachesChoice, nowMs - i, key, value, headers));
            }
        }

        assertThat(readAtLeast(sent.size(), member()))
                .map(got -> new ProducerRecord<>(
                        topic, got.partition(), got.timestamp(), got.key(), got.value(), got.headers()))
                .containsExactlyInAnyOrderElementsOf(sent);
        assertThat(cluster.clients().readAll(topic)).hasSameSizeAs(sent);
    }

    @ParameterizedTest
    @CsvSource({"0, -1", "1, 1", "all, 1"})
    void acksDecideWhetherTheOffsetIsKnown(String acks, long offset) throws Exception {
        createTopic(1);
        write(first, "leader is ready");

        assertThat(producer("acks", acks)
                        .send(new ProducerRecord<>(topic, "a"))
                        .get()
                        .offset())
                .isEqualTo(offset);
        assertThat(values(2, reader())).endsWith("a");
    }

    @Test
    void threadsShareAProducerAndEachKeepsItsOrder() throws InterruptedException {
        createTopic(1);
        var producer = producer("batch.size", 300, "buffer.memory", 10_000);
        List<Long> acknowledged = new CopyOnWriteArrayList<>();
        List<String> numbers =
                IntStream.range(0, 250).mapToObj(Integer::toString).toList();
        List<Thread> threads = Stream.of("a", "b", "c", "d")
                .map(key -> new Thread(() -> numbers.forEach(number -> producer.send(
                        new ProducerRecord<>(topic, key, number),
                        (where, failure) -> acknowledged.add(where.offset())))))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        producer.flush();

        assertThat(acknowledged).isEqualTo(LongStream.range(0, 1000).boxed().toList());
        var read = readAtLeast(1000, reader());
        for (String key : List.of("a", "b", "c", "d")) {
            assertThat(read)
                    .filteredOn(got -> got.key().equals(key))
                    .map(ConsumerRecord::value)
                    .isEqualTo(numbers);
        }
    }

    @Test
    void aBatchLingersUntilItIsFullOrFlushed() {
        createTopic(1);
        var producer = producer("linger.ms", FOREVER_MS, "delivery.timeout.ms", 2 * FOREVER_MS, "batch.size", 1000);

        var early = producer.send(new ProducerRecord<>(topic, "x".repeat(600)));
        assertThat(early).failsWithin(Duration.ofMillis(100));
        var late = producer.send(new ProducerRecord<>(topic, "y".repeat(600)));
        assertThat(early).succeedsWithin(Patience.LIMIT);
        assertThat(late).isNotDone();
        producer.flush();
        assertThat(late).isDone();
    }

    @Test
    void itDescribesPartitionsAndCountsWhatItSent() throws Exception {
        createTopic(2);
        var producer = producer();
        producer.send(new ProducerRecord<>(topic, "a")).get();
        producer.flush();

        assertThat(producer.partitionsFor(topic)).map(PartitionInfo::partition).containsExactlyInAnyOrder(0, 1);
        assertThat(producer.metrics().values())
                .filteredOn(metric -> metric.metricName().group().equals("producer-metrics")
                        && metric.metricName().name().equals("record-send-total"))
                .map(metric -> metric.metricValue())
                .containsExactly(1.0);
    }

    @Test
    void recordsWithoutKeysStickToAPartitionAndThenMoveOn() {
        createTopic(3);

        List<Integer> chosen = partitionsOf(1000, producer("batch.size", 500));

        assertThat(chosen).contains(0, 1, 2);
        assertThat(IntStream.range(1, 1000).filter(i -> !chosen.get(i).equals(chosen.get(i - 1))))
                .hasSizeLessThan(200);
    }

    @Test
    void partitionersAreChosenByName() {
        createTopic(3);
        String roundRobin = "org.apache.kafka.clients.producer.RoundRobinPartitioner";

        assertThat(partitionsOf(6, producer("partitioner.class", roundRobin)))
                .containsExactlyInAnyOrder(0, 0, 1, 1, 2, 2);
        assertThat(partitionsOf(3, producer("partitioner.class", LastPartition.class)))
                .containsOnly(2);
    }

    @Test
    void anInterceptorChangesRecordsAndHearsOfTheirFate() {
        createTopic(1);
        List<Long> heard = new CopyOnWriteArrayList<>();
        try (var producer = producer("interceptor.classes", Exclaiming.class.getName(), "listener", heard)) {
            producer.send(new ProducerRecord<>(topic, "hello"));
        }

        assertThat(heard).containsExactly(0L);
        assertThat(values(1, reader())).containsExactly("hello!");
    }

    private List<Integer> partitionsOf(int count, Producer<String, String> producer) {
        List<Integer> partitions = new ArrayList<>();
        var sent = Stream.generate(() -> producer.send(new ProducerRecord<>(topic, "ten bytes.")))
                .limit(count)
                .toList();
        assertThat(sent).allSatisfy(record -> partitions.add(record.get().partition()));
        return partitions;
    }

    public static final class LastPartition implements Partitioner {
        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public int partition(
                String topic,
                Object key,
                byte[] keyBytes,
                Object value,
                byte[] valueBytes,
                dev.odradek.common.Cluster cluster) {
            return cluster.partitionsForTopic(topic).size() - 1;
        }

        @Override
        public void close() {}
    }

    public static final class Exclaiming implements ProducerInterceptor<String, String> {
        private List<Long> heard;

        @Override
        @SuppressWarnings("unchecked")
        public void configure(Map<String, ?> settings) {
            heard = (List<Long>) settings.get("listener");
        }

        @Override
        public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
            return new ProducerRecord<>(record.topic(), record.value() + "!");
        }

        @Override
        public void onAcknowledgement(RecordMetadata where, Exception failure) {
            heard.add(where.offset());
        }

        @Override
        public void close() {}
    }
}
