package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@link Consumer} without a cluster, for an application's unit tests: they give it partitions and records. */
public class MockConsumer<K, V> extends ShortForms<K, V> implements Consumer<K, V> {
    private final Selection selection = new Selection(true);
    private final Positions positions;
    private final Map<TopicPartition, List<ConsumerRecord<K, V>>> records = new LinkedHashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
    private final Map<TopicPartition, Long> beginnings = new HashMap<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private final Map<String, List<PartitionInfo>> topics = new HashMap<>();
    private final Queue<Runnable> pollTasks = new ArrayDeque<>();
    private final Waiter waiter = new Waiter();
    private @Nullable Pattern pattern;
    private @Nullable ConsumerRebalanceListener listener;
    private @Nullable KafkaException pollException;
    private long maxPollRecords = Long.MAX_VALUE;
    private boolean shouldRebalance;
    private boolean closed;

    public MockConsumer(OffsetResetStrategy reset) {
        this(reset.name());
    }

    /** Takes a value of {@code auto.offset.reset}. */
    public MockConsumer(String reset) {
        positions = new Positions(true, Positions.Source.valueOf(reset.toUpperCase(Locale.ROOT)), this::lookUp);
    }

    /** The partition must be assigned. A poll returns the record once, if it is not before the position. */
    public synchronized void addRecord(ConsumerRecord<K, V> record) {
        TopicPartition partition = new TopicPartition(record.topic(), record.partition());
        positions.requireAssigned(partition);
        records.computeIfAbsent(partition, key -> new ArrayList<>()).add(record);
    }

    /** Gives a subscribed consumer these partitions, and tells its listener what changed. */
    public synchronized void rebalance(Collection<TopicPartition> partitions) {
        Set<TopicPartition> before = positions.assignment();
        List<TopicPartition> revoked = before.stream()
                .filter(partition -> !partitions.contains(partition))
                .toList();
        if (listener != null && !revoked.isEmpty()) {
            listener.onPartitionsRevoked(revoked);
        }
        records.clear();
        positions.assign(new LinkedHashSet<>(partitions));
        if (listener != null) {
            listener.onPartitionsAssigned(partitions.stream()
                    .filter(partition -> !before.contains(partition))
                    .toList());
        }
    }

    public synchronized void updateBeginningOffsets(Map<TopicPartition, Long> offsets) {
        beginnings.putAll(offsets);
    }

    public synchronized void updateEndOffsets(Map<TopicPartition, Long> offsets) {
        ends.putAll(offsets);
    }

    public synchronized void updatePartitions(String topic, List<PartitionInfo> partitions) {
        topics.put(topic, partitions);
    }

    /** Each poll first runs one such task. */
    public synchronized void schedulePollTask(Runnable task) {
        pollTasks.add(task);
    }

    public synchronized void scheduleNopPollTask() {
        schedulePollTask(() -> {});
    }

    /** The next poll throws it. */
    public synchronized void setPollException(KafkaException exception) {
        pollException = exception;
    }

    public synchronized void setMaxPollRecords(long max) {
        maxPollRecords = max;
    }

    public synchronized boolean shouldRebalance() {
        return shouldRebalance;
    }

    public synchronized void resetShouldRebalance() {
        shouldRebalance = false;
    }

    public synchronized boolean closed() {
        return closed;
    }

    @Override
    Duration apiTimeout() {
        return Duration.ZERO;
    }

    @Override
    public synchronized void subscribe(Collection<String> names, @Nullable ConsumerRebalanceListener listener) {
        selection.name(Selection.Kind.TOPICS, names);
        this.listener = listener;
    }

    @Override
    public synchronized void subscribe(Pattern wanted, @Nullable ConsumerRebalanceListener listener) {
        selection.match(wanted);
        pattern = wanted;
        this.listener = listener;
    }

    @Override
    public synchronized void unsubscribe() {
        selection.name(Selection.Kind.NOTHING, List.of());
        pattern = null;
        listener = null;
        positions.assign(Set.of());
    }

    @Override
    public synchronized Set<String> subscription() {
        return pattern == null
                ? selection.topics()
                : topics.keySet().stream().filter(pattern.asMatchPredicate()).collect(Collectors.toSet());
    }

    @Override
    public synchronized void assign(Collection<TopicPartition> partitions) {
        selection.name(Selection.Kind.PARTITIONS, List.of());
        positions.assign(new LinkedHashSet<>(partitions));
    }

    @Override
    public synchronized Set<TopicPartition> assignment() {
        return positions.assignment();
    }

    @Override
    public synchronized ConsumerRecords<K, V> poll(Duration timeout) {
        if (closed) {
            throw new IllegalStateException("The consumer is closed");
        }
        if (!pollTasks.isEmpty()) {
            pollTasks.remove().run();
        }
        waiter.throwIfWoken();
        KafkaException failure = pollException;
        pollException = null;
        if (failure != null) {
            throw failure;
        }
        Map<TopicPartition, List<ConsumerRecord<K, V>>> taken = new LinkedHashMap<>();
        long room = maxPollRecords;
        for (TopicPartition partition : positions.assignment()) {
            List<ConsumerRecord<K, V>> waiting = records.getOrDefault(partition, List.of());
            while (room > 0 && !waiting.isEmpty() && !paused().contains(partition)) {
                ConsumerRecord<K, V> record = waiting.remove(0);
                if (record.offset() >= position(partition)) {
                    taken.computeIfAbsent(partition, key -> new ArrayList<>()).add(record);
                    seek(partition, record.offset() + 1);
                    room--;
                }
            }
        }
        return new ConsumerRecords<>(taken);
    }

    @Deprecated
    @SuppressWarnings("InlineMeSuggester") // Only here are the two polls the same.
    @Override
    public synchronized ConsumerRecords<K, V> poll(long timeoutMs) {
        return poll(Duration.ofMillis(timeoutMs));
    }

    @Override
    public synchronized void pause(Collection<TopicPartition> partitions) {
        positions.setPaused(partitions, true);
    }

    @Override
    public synchronized void resume(Collection<TopicPartition> partitions) {
        positions.setPaused(partitions, false);
    }

    @Override
    public synchronized Set<TopicPartition> paused() {
        return positions.paused();
    }

    @Override
    public synchronized void seek(TopicPartition partition, OffsetAndMetadata offset) {
        positions.seek(partition, offset.offset(), offset.leaderEpoch());
        positions.takeUnstarted();
    }

    @Override
    public synchronized void seekToBeginning(Collection<TopicPartition> partitions) {
        positions.seekAll(partitions, Positions.Source.EARLIEST);
    }

    @Override
    public synchronized void seekToEnd(Collection<TopicPartition> partitions) {
        positions.seekAll(partitions, Positions.Source.LATEST);
    }

    @Override
    public synchronized long position(TopicPartition partition, Duration timeout) {
        while (positions.position(partition).isEmpty()) {
            positions.resolve();
        }
        return positions.position(partition).orElseThrow();
    }

    @Override
    public synchronized void commitSync(Duration timeout) {
        commitSync(positions.toCommit());
    }

    @Override
    public synchronized void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
        committed.putAll(offsets);
    }

    @Override
    public synchronized void commitAsync(@Nullable OffsetCommitCallback callback) {
        commitAsync(positions.toCommit(), callback);
    }

    @Override
    public synchronized void commitAsync(
            Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
        commitSync(offsets);
        if (callback != null) {
            callback.onComplete(offsets, null);
        }
    }

    @Override
    public synchronized Map<TopicPartition, @Nullable OffsetAndMetadata> committed(
            Set<TopicPartition> partitions, Duration timeout) {
        Map<TopicPartition, @Nullable OffsetAndMetadata> found = new HashMap<>(committed);
        found.keySet().retainAll(partitions);
        return found;
    }

    @Override
    public synchronized List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
        return topics.getOrDefault(topic, List.of());
    }

    @Override
    public synchronized Map<String, List<PartitionInfo>> listTopics(Duration timeout) {
        return Map.copyOf(topics);
    }

    @Override
    public synchronized Map<TopicPartition, Long> beginningOffsets(
            Collection<TopicPartition> partitions, Duration timeout) {
        return select(beginnings, partitions, "updateBeginningOffsets");
    }

    @Override
    public synchronized Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions, Duration timeout) {
        return select(ends, partitions, "updateEndOffsets");
    }

    /** Searches the records that were added and not yet polled. */
    @Override
    public synchronized Map<TopicPartition, @Nullable OffsetAndTimestamp> offsetsForTimes(
            Map<TopicPartition, Long> timestamps, Duration timeout) {
        Map<TopicPartition, @Nullable OffsetAndTimestamp> found = new HashMap<>();
        timestamps.forEach((partition, timestamp) -> found.put(
                partition,
                records.getOrDefault(partition, List.of()).stream()
                        .filter(record -> record.timestamp() >= timestamp)
                        .map(record -> new OffsetAndTimestamp(record.offset(), record.timestamp()))
                        .findFirst()
                        .orElse(null)));
        return found;
    }

    @Override
    public synchronized OptionalLong currentLag(TopicPartition partition) {
        Long end = ends.get(partition);
        return OptionalLong.of(end == null ? 0 : end - position(partition));
    }

    @Override
    public synchronized ConsumerGroupMetadata groupMetadata() {
        return new ConsumerGroupMetadata("mock-group", 1, "mock-member", Optional.empty());
    }

    @Override
    public synchronized void enforceRebalance(@Nullable String reason) {
        shouldRebalance = true;
    }

    @Override
    public synchronized Map<MetricName, ? extends Metric> metrics() {
        return Map.of();
    }

    @Override
    public synchronized void wakeup() {
        waiter.wakeup();
    }

    @Override
    public synchronized void close(CloseOptions options) {
        closed = true;
    }

    private Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> lookUp(
            Positions.Source source, List<TopicPartition> partitions) {
        Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> found = new HashMap<>();
        for (TopicPartition partition : partitions) {
            long offset = source == Positions.Source.COMMITTED
                    ? (committed.containsKey(partition)
                            ? committed.get(partition).offset()
                            : -1)
                    : requireNonNull((source == Positions.Source.EARLIEST
                                    ? beginningOffsets(partitions)
                                    : endOffsets(partitions))
                            .get(partition));
            found.put(
                    partition, CompletableFuture.completedFuture(new OffsetLookup.Found(offset, -1, Optional.empty())));
        }
        return found;
    }

    private static Map<TopicPartition, Long> select(
            Map<TopicPartition, Long> offsets, Collection<TopicPartition> partitions, String setter) {
        if (!offsets.keySet().containsAll(partitions)) {
            throw new IllegalStateException("Call " + setter + " for " + partitions + " first");
        }
        Map<TopicPartition, Long> selected = new HashMap<>(offsets);
        selected.keySet().retainAll(partitions);
        return selected;
    }
}
