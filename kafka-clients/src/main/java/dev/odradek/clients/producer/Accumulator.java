package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.Cluster;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.network.Transport;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.record.Compression;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The half of the producer that runs on the sending threads: it puts records into batches, within the memory limit. */
final class Accumulator {
    /** For so long, a broker that cannot create a topic may be one that has just started and not yet heard of it. */
    private static final long BROKER_START_MS = 3_000;

    private final ClusterLinks links;
    private final Sender sender;
    private final Compression compression;
    private final int maxRequestBytes;
    private final int memoryBytes;
    private final int batchBytes;
    private final boolean ignoreKeys;
    private final BufferMemory memory;
    private final Map<String, TopicAppender> topics = new ConcurrentHashMap<>();
    private @Nullable ClusterLayout latestLayout;

    /** Made only for a partitioner, and dropped when the layout changes. */
    private volatile @Nullable Cluster cluster;

    Accumulator(ClientSettings settings, DeliveryRules rules, ClusterLinks links, ProducerMetrics metrics) {
        this.links = links;
        this.compression = Compression.forName(settings.get(ProducerKeys.COMPRESSION_TYPE));
        this.maxRequestBytes = rules.maxRequestBytes();
        this.memoryBytes = (int) Math.min(settings.get(ProducerKeys.BUFFER_MEMORY), Integer.MAX_VALUE);
        this.batchBytes =
                Math.max(1, Math.min(settings.get(ProducerKeys.BATCH_SIZE), Math.min(maxRequestBytes, memoryBytes)));
        this.ignoreKeys = settings.get(ProducerKeys.IGNORE_KEYS);
        this.memory = new BufferMemory(memoryBytes, links.loop().eventLoop(), () -> sender().hurryAll());
        this.sender = new Sender(settings, rules, links, memory, metrics, this::adopt);
        metrics.watchMemory(memory);
    }

    Sender sender() {
        return sender;
    }

    PendingRecord append(String topicName, @Nullable Integer partition, SerializedRecord record, long maxBlockMs) {
        TopicAppender topic = topics.get(topicName);
        PartitionAppender target = topic == null ? null : choose(topic, partition, record);
        if (topic == null || target == null) {
            Deadline deadline = Deadline.after(maxBlockMs);
            lookUp(topicName, partition == null ? 0 : partition, deadline);
            return append(topicName, partition, record, deadline.remainingMs());
        }
        PendingRecord pending = target.tryAppend(record);
        boolean sticks = partition == null && !isPlacedByKey(record);
        while (pending == null && sticks && topic.movedOnFrom(target)) {
            target = topic.sticky();
            pending = target.tryAppend(record);
        }
        if (pending != null) {
            return pending;
        }
        int bytes = Math.max(batchBytes, checkedSize(record));
        reserve(bytes, maxBlockMs);
        // The others may have moved on during the wait, and a batch left behind would travel nearly empty.
        return appendToNewBatch(sticks ? topic.sticky() : target, record, bytes);
    }

    private boolean isPlacedByKey(SerializedRecord record) {
        return record.key != null && !ignoreKeys;
    }

    private @Nullable PartitionAppender choose(
            TopicAppender topic, @Nullable Integer partition, SerializedRecord record) {
        if (partition != null) {
            return topic.partition(partition);
        }
        return isPlacedByKey(record) ? topic.partitionOf(requireNonNull(record.key)) : topic.sticky();
    }

    /** Uses or cancels a reservation of {@code bytes}. */
    private PendingRecord appendToNewBatch(PartitionAppender target, SerializedRecord record, int bytes) {
        ProducerBatch unsubmitted = null;
        int unusedBytes = bytes;
        try {
            synchronized (target) {
                PendingRecord pending = target.tryAppend(record); // Another thread may have been quicker.
                if (pending == null) {
                    unsubmitted = new ProducerBatch(
                            target.partition(), Transport.BUFFERS.directBuffer(bytes), compression, batchBytes);
                    pending = requireNonNull(unsubmitted.tryAppend(record));
                    target.open(unsubmitted);
                    unsubmitted = null;
                    unusedBytes = 0;
                }
                return pending;
            }
        } finally {
            if (unusedBytes > 0) {
                memory.cancel(unusedBytes);
            }
            if (unsubmitted != null) {
                unsubmitted.discard();
            }
        }
    }

    /** A record that is too large fits no open batch, so it is enough to check when starting one. */
    private int checkedSize(SerializedRecord record) {
        int bytes = record.bytesAlone();
        if (bytes > Math.min(maxRequestBytes, memoryBytes)) {
            throw new RecordTooLargeException("The record takes " + bytes + " bytes, which is more than "
                    + (bytes > maxRequestBytes
                            ? "max.request.size=" + maxRequestBytes
                            : "buffer.memory=" + memoryBytes));
        }
        return bytes;
    }

    /** Only the loop frees memory, so a callback, which runs there, cannot wait for it. */
    private void reserve(int bytes, long maxBlockMs) {
        long waitMs = links.loop().isCurrentThread() ? 0 : maxBlockMs;
        if (!memory.reserve(bytes, waitMs)) {
            throw new BufferExhaustedException(Errors.timeoutMessage(
                    waitMs, "waiting for room in buffer.memory=" + memoryBytes, sender.latestFailure()));
        }
    }

    /** Waits until the topic is known to have {@code partition}. A lookup that is given up still fills the cache. */
    TopicLayout lookUp(String topic, int partition, Deadline deadline) {
        String doing = "looking up topic '" + topic + "'";
        long trustFromMs = Deadline.nowMs() + BROKER_START_MS;
        CompletableFuture<TopicLayout> found = links.loop()
                .retry(
                        doing,
                        deadline,
                        () -> links.lookUp(List.of(topic), true).thenApply(answer -> {
                            TopicLayout layout = answer.topic(topic);
                            if (layout.error() == ErrorCode.INVALID_REPLICATION_FACTOR
                                    && Deadline.nowMs() < trustFromMs) {
                                throw new UnknownTopicOrPartitionException("too few brokers are running to create it");
                            }
                            layout.checked();
                            sender.learn(answer);
                            if (partition >= layout.partitions().size()) {
                                throw new UnknownTopicOrPartitionException("it has no partition " + partition
                                        + ", only " + layout.partitions().size() + " partitions");
                            }
                            return layout;
                        }));
        if (links.loop().isCurrentThread()) {
            throw new TimeoutException(
                    "A callback cannot wait while the producer is " + doing + ". Call partitionsFor beforehand");
        }
        try {
            return found.get();
        } catch (InterruptedException e) {
            found.cancel(false);
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw Errors.from(e);
        }
    }

    /** Returns what is left of {@code maxBlockMs} once the topic is known. */
    long awaitTopic(String topic, long maxBlockMs) {
        if (topics.containsKey(topic)) {
            return maxBlockMs;
        }
        Deadline deadline = Deadline.after(maxBlockMs);
        lookUp(topic, 0, deadline);
        return deadline.remainingMs();
    }

    TopicLayout layout(String topic, long maxBlockMs) {
        TopicAppender known = topics.get(topic);
        if (known == null) {
            return lookUp(topic, 0, Deadline.after(maxBlockMs));
        }
        sender.noteUse(topic);
        return known.layout();
    }

    /** Every topic that has been looked up so far. */
    Cluster cluster() {
        Cluster known = cluster;
        return known != null ? known : describeCluster();
    }

    private synchronized Cluster describeCluster() {
        ClusterLayout latest = requireNonNull(latestLayout);
        Map<String, TopicLayout> layouts = new HashMap<>();
        topics.forEach((name, appender) -> layouts.put(name, appender.layout()));
        Cluster described =
                new ClusterLayout(latest.clusterId(), latest.controller(), latest.brokers(), layouts).toCluster();
        cluster = described;
        return described;
    }

    /** Runs on the loop. The old cluster goes first, so whoever finds a new topic here also finds it in the cluster. */
    private synchronized void adopt(ClusterLayout latest) {
        cluster = null;
        latestLayout = latest;
        for (TopicLayout layout : latest.topics().values()) {
            if (layout.exists()) {
                topics.computeIfAbsent(layout.name(), name -> new TopicAppender(layout, this::newAppender))
                        .update(layout);
            }
        }
    }

    private PartitionAppender newAppender(TopicPartition partition) {
        return new PartitionAppender(partition, sender, batchBytes);
    }
}
