package dev.odradek.tests.benchmark.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A consumer of old data that reads for half of each second, so that whatever else the machine does falls on the times
 * with it and without it alike. Its pace is fixed, or the faster server would get the heavier load. Until the first
 * mark it goes round the start of the topic, and after that it reads no record twice.
 *
 * <p>Option: old-topic.
 */
public final class ColdReader {
    public static final String BYTES_READ = "old-bytes";
    public static final int RECORD_BYTES = 1_000;
    public static final int WARM_UP_RECORDS = 20_000;

    /** On average. It is twice that while it reads. */
    public static final int RECORDS_PER_S = 50_000;

    private static final long CYCLE_NS = MILLISECONDS.toNanos(1_000);
    private static final long READING_NS = CYCLE_NS / 2;
    private static final long SETTLING_NS = MILLISECONDS.toNanos(100);
    private static final long RECORD_NS = READING_NS / RECORDS_PER_S;

    enum Phase {
        READING,
        /** Its last fetch and the queues that it has caused may still be under way. */
        SETTLING,
        RESTING
    }

    private final TopicPartition partition;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final AtomicLong bytesRead = new AtomicLong();
    private volatile boolean warm;

    ColdReader(Arguments arguments) {
        partition = new TopicPartition(arguments.text("old-topic"), 0);
        consumer = new KafkaConsumer<>(
                arguments.clientSettings(Map.of()), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        consumer.assign(List.of(partition));
        consumer.seek(partition, 0);
        var thread = new Thread(this::read);
        thread.setDaemon(true);
        thread.start();
    }

    static Phase phaseAt(long timeNs) {
        long intoCycleNs = Math.floorMod(timeNs, CYCLE_NS);
        return intoCycleNs < READING_NS
                ? Phase.READING
                : intoCycleNs < READING_NS + SETTLING_NS ? Phase.SETTLING : Phase.RESTING;
    }

    /** Returns the bytes read since the mark before. */
    double onMark() {
        warm = true;
        return (double) bytesRead.getAndSet(0);
    }

    private void read() {
        while (!warm) {
            consumer.seek(partition, 0);
            readUntil(() -> warm || consumer.position(partition) >= WARM_UP_RECORDS / 2);
        }
        consumer.seek(partition, WARM_UP_RECORDS);
        readUntil(() -> false);
    }

    private void readUntil(BooleanSupplier done) {
        for (long dueNs = System.nanoTime(); !done.getAsBoolean(); ) {
            long nowNs = System.nanoTime();
            if (phaseAt(nowNs) != Phase.READING) {
                dueNs = nowNs - Math.floorMod(nowNs, CYCLE_NS) + CYCLE_NS;
            }
            FixedRate.sleepUntil(dueNs);
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(10))) {
                if (record.value().length != RECORD_BYTES) {
                    Marks.fail("The old record at offset " + record.offset() + " is not what was written");
                }
                bytesRead.addAndGet(RECORD_BYTES);
                dueNs += RECORD_NS;
            }
        }
    }
}
