package dev.odradek.clients.producer;

import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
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

    /**
     * Call it once, before anything is sent. It fences earlier producers of this {@code transactional.id}, and ends the
     * transaction that they left open. After a timeout, call it again.
     */
    void initTransactions();

    void beginTransaction();

    /**
     * Makes the offsets the group's if the transaction commits. Pass the consumer's {@code groupMetadata()}, so that they
     * are refused if its partitions have gone to another member.
     */
    void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group);

    /** Without the check that the consumer still has its partitions. */
    default void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, String groupId) {
        sendOffsetsToTransaction(offsets, new ConsumerGroupMetadata(groupId));
    }

    /**
     * Flushes and commits, or throws if any record of the transaction has failed. After a timeout or an interrupt the
     * commit may still succeed, so call it again or close the producer; an abort is refused.
     */
    void commitTransaction();

    /** Fails the records that have not been sent, and aborts. After a timeout or an interrupt, call it again. */
    void abortTransaction();

    List<PartitionInfo> partitionsFor(String topic);

    /** Counts, rates and sizes under Kafka's names, in {@code producer-metrics} and {@code producer-topic-metrics}. */
    Map<MetricName, ? extends Metric> metrics();

    /** Waits for the earlier records, each of which ends within {@code delivery.timeout.ms}. */
    @Override
    default void close() {
        close(Duration.ofMillis(Long.MAX_VALUE));
    }

    /**
     * Records that are not acknowledged within {@code timeout} fail. An open transaction is then aborted, if the
     * coordinator answers within {@code request.timeout.ms}. From a callback, it does not wait at all.
     */
    void close(Duration timeout);
}
