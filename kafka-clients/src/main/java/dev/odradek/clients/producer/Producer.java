package dev.odradek.clients.producer;

import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Writes records to topics. Thread-safe, and meant to be shared. */
public interface Producer<K, V> extends Closeable {
    default Future<RecordMetadata> send(ProducerRecord<K, V> record) {
        return send(record, null);
    }

    /**
     * Adds the record to a batch and returns. It blocks, for at most {@code max.block.ms}, only to look up a new topic
     * or while {@code buffer.memory} is used up. A serializer's failure is thrown; other failures reach the callback
     * and the future.
     */
    Future<RecordMetadata> send(ProducerRecord<K, V> record, @Nullable Callback callback);

    /** Sends what is lingering, and waits until every earlier record has succeeded or failed. */
    void flush();

    List<PartitionInfo> partitionsFor(String topic);

    /** Counts, rates and sizes under Kafka's names, in {@code producer-metrics} and {@code producer-topic-metrics}. */
    Map<MetricName, ? extends Metric> metrics();

    /** Waits for the earlier records, each of which ends within {@code delivery.timeout.ms}. */
    @Override
    default void close() {
        close(Duration.ofMillis(Long.MAX_VALUE));
    }

    /** Records that are not acknowledged within {@code timeout} fail. From a callback, it does not wait at all. */
    void close(Duration timeout);
}
