package dev.odradek.clients.consumer;

import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.WakeupException;
import java.io.Closeable;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads records, either as a member of a group ({@link #subscribe}) or from partitions of its own choice
 * ({@link #assign}). It is for one thread at a time; only {@link #wakeup} and {@link #metrics} may come from another.
 * A call without a timeout has {@code default.api.timeout.ms}.
 */
public interface Consumer<K, V> extends Closeable {
    /** Replaces the subscription. An empty one is the same as {@link #unsubscribe}. */
    void subscribe(Collection<String> topics);

    void subscribe(Collection<String> topics, @Nullable ConsumerRebalanceListener listener);

    /** Subscribes to the topics whose whole name matches. New ones are noticed within {@code metadata.max.age.ms}. */
    void subscribe(Pattern pattern);

    void subscribe(Pattern pattern, @Nullable ConsumerRebalanceListener listener);

    /** Gives up all partitions and leaves the group. It does not commit. */
    void unsubscribe();

    Set<String> subscription();

    /** Replaces the assignment. Partitions that stay keep their positions. */
    void assign(Collection<TopicPartition> partitions);

    Set<TopicPartition> assignment();

    /** Returns as soon as there are records. Rebalances, their listener and automatic commits happen in here. */
    ConsumerRecords<K, V> poll(Duration timeout);

    /**
     * Waits, beyond the timeout, until the group has given this consumer its partitions.
     *
     * @deprecated {@link #poll(Duration)} keeps to its timeout.
     */
    @Deprecated
    ConsumerRecords<K, V> poll(long timeoutMs);

    /** Polls return nothing of these partitions until they are resumed or taken away. */
    void pause(Collection<TopicPartition> partitions);

    void resume(Collection<TopicPartition> partitions);

    Set<TopicPartition> paused();

    void seek(TopicPartition partition, long offset);

    /** With a leader epoch, the log is checked for truncation before it is read. */
    void seek(TopicPartition partition, OffsetAndMetadata offset);

    /** Takes effect in the next {@link #poll} or {@link #position}. No partitions means all that are assigned. */
    void seekToBeginning(Collection<TopicPartition> partitions);

    /** Takes effect in the next {@link #poll} or {@link #position}. No partitions means all that are assigned. */
    void seekToEnd(Collection<TopicPartition> partitions);

    /** The offset from which {@link #poll} goes on. */
    long position(TopicPartition partition);

    long position(TopicPartition partition, Duration timeout);

    /** Commits the positions of all assigned partitions. */
    void commitSync();

    void commitSync(Duration timeout);

    /** Commits, for each partition, the offset of the next record to read. */
    void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets);

    void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout);

    /** Commits the positions without waiting. It is tried once, and a failure is logged. */
    void commitAsync();

    void commitAsync(@Nullable OffsetCommitCallback callback);

    void commitAsync(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback);

    /** Null if nothing is committed. */
    @Nullable
    OffsetAndMetadata committed(TopicPartition partition);

    @Nullable
    OffsetAndMetadata committed(TopicPartition partition, Duration timeout);

    /** A partition without a committed offset maps to null. */
    Map<TopicPartition, @Nullable OffsetAndMetadata> committed(Set<TopicPartition> partitions);

    Map<TopicPartition, @Nullable OffsetAndMetadata> committed(Set<TopicPartition> partitions, Duration timeout);

    /** Empty if there is no such topic. */
    List<PartitionInfo> partitionsFor(String topic);

    List<PartitionInfo> partitionsFor(String topic, Duration timeout);

    Map<String, List<PartitionInfo>> listTopics();

    Map<String, List<PartitionInfo>> listTopics(Duration timeout);

    Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions);

    Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions, Duration timeout);

    /** The offsets after the last records that {@code isolation.level} lets this consumer read. */
    Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions);

    Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions, Duration timeout);

    /** The first record at or after each timestamp. A partition without one maps to null. */
    Map<TopicPartition, @Nullable OffsetAndTimestamp> offsetsForTimes(Map<TopicPartition, Long> timestamps);

    Map<TopicPartition, @Nullable OffsetAndTimestamp> offsetsForTimes(
            Map<TopicPartition, Long> timestamps, Duration timeout);

    /** How far the position is behind the end of the log, as last heard. It never waits, and is empty until it knows. */
    OptionalLong currentLag(TopicPartition partition);

    ConsumerGroupMetadata groupMetadata();

    /** Makes the next poll join the group again. */
    void enforceRebalance();

    /** The reason goes to the coordinator's log. */
    void enforceRebalance(@Nullable String reason);

    /** From any thread. */
    Map<MetricName, ? extends Metric> metrics();

    /** From any thread: makes the call that is waiting, or else the next that would, throw {@link WakeupException}. */
    void wakeup();

    /** Takes up to 30 seconds. */
    @Override
    void close();

    /** Commits if commits are automatic, and leaves the group unless it has a {@code group.instance.id}. */
    void close(Duration timeout);

    void close(CloseOptions options);
}
