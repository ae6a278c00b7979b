package dev.odradek.tools.mirror;

import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The records that one stream has given to the producer, and which of them the target lacks. For that stream's thread. */
final class Outbox {
    private final Producer<byte[], byte[]> producer;
    private final Failures failures;
    private final Thread owner = Thread.currentThread();
    private final Map<TopicPartition, Long> firstUndelivered = new ConcurrentHashMap<>();
    private final AtomicLong ended = new AtomicLong();
    private long begun;

    Outbox(Producer<byte[], byte[]> producer, Failures failures) {
        this.producer = producer;
        this.failures = failures;
    }

    /** Blocks while the producer's memory is full. A null partition leaves the choice to the producer. */
    void send(TopicPartition from, ConsumerRecord<byte[], byte[]> record, @Nullable Integer partition) {
        // The callback keeps only the offset, so that a record in flight takes no heap for its bytes.
        long offset = record.offset();
        if (failures.isFatal()) {
            firstUndelivered.merge(from, offset, Math::min);
            return;
        }
        Long timestamp = record.timestamp() < 0 ? null : record.timestamp();
        begun++;
        try {
            producer.send(
                    new ProducerRecord<>(
                            from.topic(), partition, timestamp, record.key(), record.value(), record.headers()),
                    (metadata, failure) -> onEnd(from, offset, failure));
        } catch (RuntimeException e) {
            onEnd(from, offset, e);
        }
    }

    private void onEnd(TopicPartition from, long offset, @Nullable Exception failure) {
        if (failure != null && !failures.skips(from, offset, failure)) {
            boolean first = firstUndelivered.isEmpty();
            firstUndelivered.merge(from, offset, Math::min);
            // Later records are queued behind this one, unless send itself refused it, and must not take its place.
            if (first && !Thread.currentThread().equals(owner)) {
                producer.close(Duration.ZERO);
            }
        }
        ended.incrementAndGet();
    }

    /**
     * Waits for the target's answers, and returns the first undelivered offset of each partition that has one. Empty if
     * some record's fate is still open, which only a producer that is being closed allows.
     */
    Optional<Map<TopicPartition, Long>> settle() {
        producer.flush();
        return ended.get() == begun ? Optional.of(Map.copyOf(firstUndelivered)) : Optional.empty();
    }
}
