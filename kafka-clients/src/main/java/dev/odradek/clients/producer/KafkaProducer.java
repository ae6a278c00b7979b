package dev.odradek.clients.producer;

import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.Plugins;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.common.errors.SerializationException;
import dev.odradek.common.serialization.Serializer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Producer}. A send encodes its record into a batch on the caller's thread, and one network thread delivers
 * the batches. By default it is idempotent: retries neither duplicate nor reorder the records of a partition.
 */
public class KafkaProducer<K, V> implements Producer<K, V> {
    private final Serializer<K> keySerializer;
    private final Serializer<V> valueSerializer;
    private final @Nullable Partitioner partitioner;
    private final Interceptors<K, V> interceptors;
    private final ProducerMetrics metrics;
    private final long maxBlockMs;
    private final ClientLoop loop;
    private final Accumulator accumulator;
    private final Sender sender;
    private final @Nullable Transactions transactions;
    private final AtomicBoolean pluginsClosed = new AtomicBoolean();

    public KafkaProducer(Map<String, Object> settings) {
        this(settings, null, null);
    }

    public KafkaProducer(Properties settings) {
        this(settings, null, null);
    }

    public KafkaProducer(
            Map<String, Object> settings,
            @Nullable Serializer<K> keySerializer,
            @Nullable Serializer<V> valueSerializer) {
        this(read(settings), keySerializer, valueSerializer);
    }

    public KafkaProducer(
            Properties settings, @Nullable Serializer<K> keySerializer, @Nullable Serializer<V> valueSerializer) {
        this(read(settings), keySerializer, valueSerializer);
    }

    private KafkaProducer(ClientSettings settings, @Nullable Serializer<K> keys, @Nullable Serializer<V> values) {
        DeliveryRules rules = DeliveryRules.of(settings);
        keySerializer = keys != null ? keys : serializer(settings, true);
        valueSerializer = values != null ? values : serializer(settings, false);
        partitioner = settings.find(ProducerKeys.PARTITIONER_CLASS).orElse("").isEmpty()
                ? null
                : settings.instantiate(ProducerKeys.PARTITIONER_CLASS, Partitioner.class);
        interceptors = new Interceptors<>(settings);
        metrics = new ProducerMetrics(settings);
        maxBlockMs = settings.get(ProducerKeys.MAX_BLOCK_MS);
        ClusterLinks links = new ClusterLinks(settings);
        loop = links.loop();
        accumulator = new Accumulator(settings, rules, links, metrics);
        sender = accumulator.sender();
        transactions = rules.transactional() ? new Transactions(settings, rules, links, sender) : null;
    }

    private static ClientSettings read(Map<?, ?> given) {
        return new ClientSettings("producer", ProducerKeys.TABLE, given);
    }

    @SuppressWarnings("unchecked") // A class name says nothing of the type that it serializes.
    private static <T> Serializer<T> serializer(ClientSettings settings, boolean isKey) {
        Serializer<T> serializer = settings.instantiate(
                isKey ? ProducerKeys.KEY_SERIALIZER : ProducerKeys.VALUE_SERIALIZER, Serializer.class);
        serializer.configure(settings.given(), isKey);
        return serializer;
    }

    @Override
    public Future<RecordMetadata> send(ProducerRecord<K, V> record, @Nullable Callback callback) {
        if (interceptors.all().isEmpty()) {
            return sendAsIs(record, callback);
        }
        ProducerRecord<K, V> intercepted = interceptors.onSend(record);
        return sendAsIs(intercepted, interceptors.before(callback, intercepted.headers()));
    }

    private Future<RecordMetadata> sendAsIs(ProducerRecord<K, V> record, @Nullable Callback callback) {
        try {
            return append(record, callback);
        } catch (RuntimeException e) {
            return refuse(record, callback, e);
        }
    }

    private PendingRecord append(ProducerRecord<K, V> record, @Nullable Callback callback) {
        sender.requireOpen();
        if (transactions != null) {
            transactions.requireOpen();
        }
        byte[] key = serialize(keySerializer, record, record.key());
        byte[] value = serialize(valueSerializer, record, record.value());
        Integer partition = record.partition();
        long blockMs = maxBlockMs;
        if (partition == null && partitioner != null) {
            blockMs = accumulator.awaitTopic(record.topic(), maxBlockMs);
            partition = partitioner.partition(
                    record.topic(), record.key(), key, record.value(), value, accumulator.cluster());
            if (partition < 0) {
                throw new IllegalArgumentException(
                        partitioner.getClass().getName() + " chose the negative partition " + partition);
            }
        }
        Long timestamp = record.timestamp();
        SerializedRecord serialized = new SerializedRecord(
                timestamp != null ? timestamp : System.currentTimeMillis(),
                key,
                value,
                record.headers().toArray(),
                callback);
        return accumulator.append(record.topic(), partition, serialized, blockMs);
    }

    /** What the cluster or a limit refuses goes to the callback and the future. The caller's own mistakes are thrown. */
    private Future<RecordMetadata> refuse(
            ProducerRecord<K, V> record, @Nullable Callback callback, RuntimeException cause) {
        metrics.onRefused(cause);
        int partition = Objects.requireNonNullElse(record.partition(), RecordMetadata.UNKNOWN_PARTITION);
        RecordMetadata metadata = RecordMetadata.ofFailure(new TopicPartition(record.topic(), partition));
        if (!(cause instanceof ApiException refusal)) {
            interceptors.onAcknowledgement(metadata, cause, record.headers());
            throw cause;
        }
        if (transactions != null) {
            transactions.onRecordRefused(refusal);
        }
        if (callback != null) {
            callback.onCompletion(metadata, cause);
        }
        return CompletableFuture.failedFuture(cause);
    }

    private static <T> byte @Nullable [] serialize(
            Serializer<T> serializer, ProducerRecord<?, ?> record, @Nullable T data) {
        try {
            return serializer.serialize(record.topic(), record.headers(), data);
        } catch (ClassCastException e) {
            throw new SerializationException(
                    serializer.getClass().getName()
                            + " cannot serialize this record. Check key.serializer and value.serializer: "
                            + e.getMessage(),
                    e);
        }
    }

    @Override
    public void flush() {
        if (loop.isCurrentThread()) {
            throw new KafkaException("A callback cannot flush: it would wait for itself");
        }
        try {
            sender.flush().get();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw Errors.from(e);
        }
    }

    @Override
    public void initTransactions() {
        transactions().initialize();
    }

    @Override
    public void beginTransaction() {
        transactions().begin();
    }

    @Override
    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        if (group.generationId() > 0 && group.memberId().isEmpty()) {
            throw new IllegalArgumentException(group + " has a generation but no member id");
        }
        transactions().sendOffsets(offsets, group);
    }

    @Override
    public void commitTransaction() {
        transactions().commit();
    }

    @Override
    public void abortTransaction() {
        transactions().abort();
    }

    private Transactions transactions() {
        sender.requireOpen();
        if (transactions == null) {
            throw new IllegalStateException("Transactions need a producer with a transactional.id");
        }
        return transactions;
    }

    @Override
    public List<PartitionInfo> partitionsFor(String topic) {
        sender.requireOpen();
        return accumulator.layout(topic, maxBlockMs).toInfos();
    }

    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        return metrics.all();
    }

    @Override
    public void close(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        sender.close(deadline, () -> {
            if (transactions != null) {
                transactions.abortBeforeClosing(deadline);
            }
        });
        if (!pluginsClosed.getAndSet(true)) {
            interceptors.all().forEach(Plugins::close);
            Arrays.asList(keySerializer, valueSerializer, partitioner).forEach(Plugins::close);
        }
    }
}
