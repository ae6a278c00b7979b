package dev.odradek.tests.faults;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Segments;
import dev.odradek.tests.harness.Server;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * An idempotent acks=all producer that writes 0, 1, 2... to each partition of a new topic while a test breaks things.
 * Record n must end up at offset n, which rules out loss, duplication and reordering at once.
 *
 * <p>Broker p leads partition p at first, and broker p + 1 is next in line.
 */
public final class Traffic implements AutoCloseable {
    private static final int PARTITIONS = 3;
    private static final int RECORD_BYTES = 200;
    private static final int RECORDS_OF_PROGRESS = 300;

    private final Clients clients;
    private final List<Server> brokers;
    private final String topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLongArray acknowledged = new AtomicLongArray(PARTITIONS);
    private final Queue<String> problems = new ConcurrentLinkedQueue<>();
    private volatile long sentToEach;

    Traffic(Cluster cluster, String topic) {
        this(cluster.clients(), cluster.brokers(), topic);
    }

    /** Returns once records are flowing. */
    public Traffic(Clients clients, List<Server> brokers, String topic) {
        this.clients = clients;
        this.brokers = brokers;
        this.topic = topic;
        var replicas = Map.of(0, List.of(0, 1, 2), 1, List.of(1, 2, 0), 2, List.of(2, 0, 1));
        clients.createTopic(new NewTopic(topic, replicas).configs(Map.of("segment.bytes", "200000")));
        producer = clients.producer(Map.of("acks", "all", "enable.idempotence", true, "request.timeout.ms", 5_000));
        sender.scheduleWithFixedDelay(this::sendToEachPartition, 0, 2, MILLISECONDS);
        awaitProgress();
    }

    private void sendToEachPartition() {
        long number = sentToEach;
        byte[] value = ByteBuffer.allocate(RECORD_BYTES).putLong(number).array();
        IntStream.range(0, PARTITIONS)
                .forEach(partition -> producer.send(new ProducerRecord<>(topic, partition, null, value), (at, e) -> {
                    if (e != null || at.offset() != number) {
                        problems.add("record %d of partition %d: %s".formatted(number, partition, e == null ? at : e));
                    }
                    acknowledged.incrementAndGet(partition);
                }));
        sentToEach = number + 1;
    }

    /** Waits until every partition has acknowledged records that were sent after this call. */
    public void awaitProgress() {
        long target = sentToEach + RECORDS_OF_PROGRESS;
        Patience.await("writes to every partition of " + topic)
                .until(() -> IntStream.range(0, PARTITIONS).allMatch(p -> acknowledged.get(p) >= target));
        assertThat(problems.peek()).as("the first failed or misplaced write").isNull();
    }

    public int leaderOf(int partition) {
        return clients.partitions(topic).get(partition).leader().id();
    }

    void awaitFullIsr() {
        clients.awaitFullIsr(topic);
    }

    /** With all brokers up again: stops writing, and checks what consumers and the three disks have. */
    public void assertNothingLostOrRepeated() throws InterruptedException {
        awaitFullIsr();
        awaitProgress();
        sender.shutdown();
        assertThat(sender.awaitTermination(Patience.LIMIT.toMillis(), MILLISECONDS))
                .isTrue();
        producer.flush();
        assertThat(problems.peek()).as("the first failed or misplaced write").isNull();

        List<ConsumerRecord<byte[], byte[]>> records = clients.readAll(topic);
        assertThat(records.size()).isEqualTo(PARTITIONS * sentToEach);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            assertThat(ByteBuffer.wrap(record.value()).getLong()).isEqualTo(record.offset());
        }
        clients.partitions(topic)
                .forEach(partition -> Segments.awaitIdentical(
                        partition.replicas().stream()
                                .map(node -> brokers.get(node.id()))
                                .toList(),
                        topic,
                        partition.partition()));
    }

    @Override
    public void close() {
        sender.shutdownNow();
        producer.close(Duration.ZERO);
    }
}
