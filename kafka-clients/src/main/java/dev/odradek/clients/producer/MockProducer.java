package dev.odradek.clients.producer;

import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.internals.DefaultPartitioner;
import dev.odradek.common.Cluster;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.serialization.Serializer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A {@link Producer} for unit tests, which keeps what it is sent. Thread-safe. */
public class MockProducer<K, V> implements Producer<K, V> {
    private record Pending(
            RecordMetadata metadata, @Nullable Callback callback, CompletableFuture<RecordMetadata> result) {}

    /** When set, the method of that name throws it. */
    public @Nullable RuntimeException sendException;

    public @Nullable RuntimeException flushException;
    public @Nullable RuntimeException partitionsForException;
    public @Nullable RuntimeException closeException;
    public @Nullable RuntimeException initTransactionException;
    public @Nullable RuntimeException beginTransactionException;
    public @Nullable RuntimeException sendOffsetsToTransactionException;
    public @Nullable RuntimeException commitTransactionException;
    public @Nullable RuntimeException abortTransactionException;

    private final Cluster cluster;
    private final boolean autoComplete;
    private final Partitioner partitioner;
    private final @Nullable Serializer<K> keySerializer;
    private final @Nullable Serializer<V> valueSerializer;
    private final MockTransactions<ProducerRecord<K, V>> transactions = new MockTransactions<>();
    private final Deque<Pending> pending = new ArrayDeque<>();
    private final Map<TopicPartition, Long> endOffsets = new HashMap<>();
    private final Map<MetricName, Metric> metrics = new ConcurrentHashMap<>();
    private boolean closed;

    /**
     * Records for a topic that the cluster lacks go to partition 0, unless they name another.
     *
     * @param autoComplete whether a send succeeds at once, or waits for {@link #completeNext} or {@link #errorNext}
     */
    public MockProducer(
            Cluster cluster,
            boolean autoComplete,
            @Nullable Partitioner partitioner,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer) {
        this.cluster = cluster;
        this.autoComplete = autoComplete;
        this.partitioner = partitioner != null ? partitioner : new DefaultPartitioner();
        this.keySerializer = keySerializer;
        this.valueSerializer = valueSerializer;
    }

    public MockProducer(
            Cluster cluster, boolean autoComplete, @Nullable Serializer<K> keys, @Nullable Serializer<V> values) {
        this(cluster, autoComplete, null, keys, values);
    }

    public MockProducer(
            boolean autoComplete,
            @Nullable Partitioner partitioner,
            @Nullable Serializer<K> keys,
            @Nullable Serializer<V> values) {
        this(Cluster.empty(), autoComplete, partitioner, keys, values);
    }

    public MockProducer(boolean autoComplete, @Nullable Serializer<K> keys, @Nullable Serializer<V> values) {
        this(Cluster.empty(), autoComplete, null, keys, values);
    }

    public MockProducer() {
        this(false, null, null);
    }

    @Override
    public synchronized Future<RecordMetadata> send(ProducerRecord<K, V> record, @Nullable Callback callback) {
        requireOpen();
        if (transactions.fenced) {
            throw new KafkaException("Cannot send", new ProducerFencedException("The producer is fenced"));
        }
        throwIfSet(sendException);
        byte[] key =
                keySerializer == null ? null : keySerializer.serialize(record.topic(), record.headers(), record.key());
        byte[] value = valueSerializer == null
                ? null
                : valueSerializer.serialize(record.topic(), record.headers(), record.value());
        TopicPartition partition = new TopicPartition(record.topic(), partitionOf(record, key, value));
        RecordMetadata metadata = new RecordMetadata(
                partition,
                endOffsets.merge(partition, 1L, Long::sum) - 1,
                0,
                Objects.requireNonNullElse(record.timestamp(), -1L),
                key == null ? -1 : key.length,
                value == null ? -1 : value.length);
        Pending sent = new Pending(metadata, callback, new CompletableFuture<>());
        transactions.add(record);
        pending.add(sent);
        if (autoComplete) {
            completeNext();
        }
        return sent.result;
    }

    private int partitionOf(ProducerRecord<K, V> record, byte @Nullable [] key, byte @Nullable [] value) {
        Integer named = record.partition();
        if (named != null) {
            return named;
        }
        return cluster.topics().contains(record.topic())
                ? partitioner.partition(record.topic(), record.key(), key, record.value(), value, cluster)
                : 0;
    }

    /** Lets the oldest unfinished send succeed. False if there is none. */
    public boolean completeNext() {
        return errorNext(null);
    }

    /** Ends the oldest unfinished send with {@code failure}. False if there is none. */
    public synchronized boolean errorNext(@Nullable RuntimeException failure) {
        Pending next = pending.poll();
        if (next == null) {
            return false;
        }
        RecordMetadata metadata = failure == null
                ? next.metadata
                : RecordMetadata.ofFailure(new TopicPartition(next.metadata.topic(), next.metadata.partition()));
        if (failure == null) {
            next.result.complete(metadata);
        } else {
            next.result.completeExceptionally(failure);
        }
        if (next.callback != null) {
            next.callback.onCompletion(metadata, failure);
        }
        return true;
    }

    @Override
    public synchronized void flush() {
        requireOpen();
        throwIfSet(flushException);
        while (!flushed()) {
            completeNext();
        }
    }

    public synchronized boolean flushed() {
        return pending.isEmpty();
    }

    /** The records sent since the last {@link #clear}, but those of open and aborted transactions. */
    public synchronized List<ProducerRecord<K, V>> history() {
        return List.copyOf(transactions.history);
    }

    @Override
    public synchronized void initTransactions() {
        requireOpen();
        throwIfSet(initTransactionException);
        transactions.initialize();
    }

    @Override
    public synchronized void beginTransaction() {
        requireOpen();
        throwIfSet(beginTransactionException);
        transactions.begin();
    }

    @Override
    public synchronized void sendOffsetsToTransaction(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        requireOpen();
        throwIfSet(sendOffsetsToTransactionException);
        transactions.addOffsets(group.groupId(), offsets);
    }

    @Override
    public void commitTransaction() {
        endTransaction(true, commitTransactionException);
    }

    @Override
    public void abortTransaction() {
        endTransaction(false, abortTransactionException);
    }

    private synchronized void endTransaction(boolean commit, @Nullable RuntimeException failure) {
        requireOpen();
        transactions.requireOpen();
        throwIfSet(failure);
        flush();
        transactions.end(commit);
    }

    /** As if a later producer had taken the transactional id. */
    public synchronized void fenceProducer() {
        requireOpen();
        transactions.requireInitialized();
        transactions.fenced = true;
    }

    public synchronized boolean transactionInitialized() {
        return transactions.initialized;
    }

    public synchronized boolean transactionInFlight() {
        return transactions.open;
    }

    public synchronized boolean transactionCommitted() {
        return transactions.committed;
    }

    public synchronized boolean transactionAborted() {
        return transactions.aborted;
    }

    public synchronized boolean sentOffsets() {
        return transactions.sentOffsets;
    }

    public synchronized long commitCount() {
        return transactions.commitCount;
    }

    public synchronized List<ProducerRecord<K, V>> uncommittedRecords() {
        return List.copyOf(transactions.uncommittedRecords);
    }

    /** By group id. */
    public synchronized Map<String, Map<TopicPartition, OffsetAndMetadata>> uncommittedOffsets() {
        return Map.copyOf(transactions.uncommittedOffsets);
    }

    /** For each committed transaction that had offsets, those of each group. */
    public synchronized List<Map<String, Map<TopicPartition, OffsetAndMetadata>>> consumerGroupOffsetsHistory() {
        return List.copyOf(transactions.offsetsHistory);
    }

    public synchronized void clear() {
        transactions.clear();
        pending.clear();
    }

    @Override
    public List<PartitionInfo> partitionsFor(String topic) {
        throwIfSet(partitionsForException);
        return cluster.partitionsForTopic(topic);
    }

    @Override
    public Map<MetricName, Metric> metrics() {
        return Map.copyOf(metrics);
    }

    public void setMockMetrics(MetricName name, Metric metric) {
        metrics.put(name, metric);
    }

    @Override
    public synchronized void close(Duration timeout) {
        throwIfSet(closeException);
        closed = true;
    }

    public synchronized boolean closed() {
        return closed;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The producer is closed");
        }
    }

    private static void throwIfSet(@Nullable RuntimeException failure) {
        if (failure != null) {
            throw failure;
        }
    }
}
