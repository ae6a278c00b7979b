package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.CloseOptions.GroupMembershipOperation;
import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.serialization.Deserializer;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Consumer}. One network thread fetches ahead and sends heartbeats. Positions move, and listeners and
 * deserializers run, only on the thread that calls.
 */
public class KafkaConsumer<K, V> extends ShortForms<K, V> implements Consumer<K, V> {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

    private final ConsumerParts parts;
    private final Waiter waiter;
    private final Positions positions;
    private final RecordReader<K, V> reader;
    private final Interceptors<K, V> interceptors;
    private final Duration apiTimeout;
    private final int maxPollRecords;
    private final UseGuard guard = new UseGuard();

    public KafkaConsumer(Map<String, Object> settings) {
        this(settings, null, null);
    }

    public KafkaConsumer(Properties settings) {
        this(settings, null, null);
    }

    public KafkaConsumer(
            Map<String, Object> settings,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer) {
        this(ConsumerKeys.read(settings), keyDeserializer, valueDeserializer);
    }

    public KafkaConsumer(
            Properties settings,
            @Nullable Deserializer<K> keyDeserializer,
            @Nullable Deserializer<V> valueDeserializer) {
        this(ConsumerKeys.read(settings), keyDeserializer, valueDeserializer);
    }

    private KafkaConsumer(
            ClientSettings settings, @Nullable Deserializer<K> givenKeys, @Nullable Deserializer<V> givenValues) {
        Deserializer<K> keys = givenKeys != null ? givenKeys : deserializer(settings, true);
        Deserializer<V> values = givenValues != null ? givenValues : deserializer(settings, false);
        apiTimeout = Duration.ofMillis(settings.get(ClientKeys.DEFAULT_API_TIMEOUT_MS));
        maxPollRecords = settings.get(ConsumerKeys.MAX_POLL_RECORDS);
        interceptors = new Interceptors<>(settings);
        parts = new ConsumerParts(settings, interceptors);
        waiter = parts.waiter;
        positions = parts.positions;
        reader = new RecordReader<>(
                parts.fetcher.prefetched(),
                positions,
                parts.metrics,
                keys,
                values,
                settings.get(ConsumerKeys.CHECK_CRCS));
    }

    @SuppressWarnings("unchecked") // A class name says nothing of the type that it yields.
    private static <T> Deserializer<T> deserializer(ClientSettings settings, boolean isKey) {
        Deserializer<T> deserializer = settings.instantiate(
                isKey ? ConsumerKeys.KEY_DESERIALIZER : ConsumerKeys.VALUE_DESERIALIZER, Deserializer.class);
        deserializer.configure(settings.given(), isKey);
        return deserializer;
    }

    @Override
    Duration apiTimeout() {
        return apiTimeout;
    }

    @Override
    public void subscribe(Pattern pattern, @Nullable ConsumerRebalanceListener listener) {
        subscribeBy(() -> parts.subscription.match(pattern), listener);
    }

    @Override
    public void subscribe(Collection<String> topics, @Nullable ConsumerRebalanceListener listener) {
        if (topics.isEmpty()) {
            unsubscribe();
        } else {
            subscribeBy(() -> parts.subscription.name(Selection.Kind.TOPICS, topics), listener);
        }
    }

    private void subscribeBy(Runnable change, @Nullable ConsumerRebalanceListener listener) {
        guard.run(() -> {
            GroupMember member = parts.requireGroup();
            change.run();
            member.onSubscribe(listener);
            parts.links.loop().execute(parts.metadata::refreshNow);
        });
    }

    @Override
    public void unsubscribe() {
        guard.run(() -> {
            parts.subscription.name(Selection.Kind.NOTHING, List.of());
            if (parts.member != null) {
                parts.member.leave(GroupMembershipOperation.DEFAULT, leaving -> {});
            }
            positions.assign(Set.of());
        });
    }

    @Override
    public Set<String> subscription() {
        return guard.call(parts.subscription::topics);
    }

    @Override
    public void assign(Collection<TopicPartition> partitions) {
        if (partitions.isEmpty()) {
            unsubscribe();
            return;
        }
        guard.run(() -> {
            parts.subscription.name(
                    Selection.Kind.PARTITIONS,
                    partitions.stream().map(TopicPartition::topic).toList());
            if (parts.member != null) {
                parts.member.commits().autoCommitInBackground();
            }
            positions.assign(new LinkedHashSet<>(partitions));
            parts.links.loop().execute(parts.metadata::refreshNow);
        });
    }

    @Override
    public Set<TopicPartition> assignment() {
        return guard.call(positions::assignment);
    }

    @Override
    public ConsumerRecords<K, V> poll(Duration timeout) {
        return guard.call(() -> pollUntil(Deadline.after(timeout)));
    }

    @Override
    @Deprecated
    public ConsumerRecords<K, V> poll(long timeoutMs) {
        Deadline deadline = Deadline.after(timeoutMs);
        return guard.call(() -> {
            for (long maxSleepMs = tendGroup();
                    parts.member != null && parts.member.awaitsAssignment();
                    maxSleepMs = tendGroup()) {
                parts.metadata.throwIfRefused();
                waiter.sleep(maxSleepMs);
            }
            return pollUntil(deadline);
        });
    }

    private ConsumerRecords<K, V> pollUntil(Deadline deadline) {
        if (parts.subscription.kind() == Selection.Kind.NOTHING) {
            throw new IllegalStateException("There is nothing to poll: subscribe or assign first");
        }
        while (true) {
            long maxSleepMs = tendGroup();
            startFetching();
            ConsumerRecords<K, V> records =
                    parts.member != null && parts.member.commits().isHandingOver()
                            ? ConsumerRecords.empty()
                            : reader.take(maxPollRecords);
            if (!records.isEmpty()) {
                return interceptors.onConsume(records);
            }
            parts.metadata.throwIfRefused();
            if (deadline.hasPassed()) {
                return records;
            }
            startFetching(); // Reading may have found a position to be out of range.
            waiter.sleep(Math.min(maxSleepMs, deadline.remainingMs()));
        }
    }

    /** Returns how long a poll may sleep before it calls again. */
    private long tendGroup() {
        waiter.throwIfWoken();
        parts.metrics.onPoll();
        Set<String> topics = parts.subscription.topicsToJoinWith(parts.metadata.layout());
        return parts.member == null ? Long.MAX_VALUE : parts.member.onPoll(topics);
    }

    private void startFetching() {
        positions.resolve();
        List<Feed> feeds = positions.takeUnstarted();
        if (!feeds.isEmpty()) {
            parts.fetcher.start(feeds);
        }
    }

    @Override
    public void pause(Collection<TopicPartition> partitions) {
        guard.run(() -> positions.setPaused(partitions, true));
    }

    @Override
    public void resume(Collection<TopicPartition> partitions) {
        guard.run(() -> {
            positions.setPaused(partitions, false);
            parts.links.loop().execute(parts.fetcher::fetch);
        });
    }

    @Override
    public Set<TopicPartition> paused() {
        return guard.call(positions::paused);
    }

    @Override
    public void seek(TopicPartition partition, OffsetAndMetadata offset) {
        guard.run(() -> positions.seek(partition, offset.offset(), offset.leaderEpoch()));
    }

    @Override
    public void seekToBeginning(Collection<TopicPartition> partitions) {
        guard.run(() -> positions.seekAll(partitions, Positions.Source.EARLIEST));
    }

    @Override
    public void seekToEnd(Collection<TopicPartition> partitions) {
        guard.run(() -> positions.seekAll(partitions, Positions.Source.LATEST));
    }

    @Override
    public long position(TopicPartition partition, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        return guard.call(() -> {
            while (positions.position(partition).isEmpty()) {
                positions.resolve();
                if (positions.position(partition).isEmpty()) {
                    if (deadline.hasPassed()) {
                        throw Errors.timeout(
                                deadline.timeoutMs(),
                                "finding the position of " + partition,
                                parts.links.loop().latestFailure());
                    }
                    waiter.sleep(deadline.remainingMs());
                }
            }
            return positions.position(partition).orElseThrow();
        });
    }

    @Override
    public void commitSync(Duration timeout) {
        guard.run(() -> commitSync(positions.toCommit(), timeout));
    }

    @Override
    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
        guard.run(() -> parts.requireGroup().commits().commit(offsets, Deadline.after(timeout)));
    }

    @Override
    public void commitAsync(@Nullable OffsetCommitCallback callback) {
        guard.run(() -> commitAsync(positions.toCommit(), callback));
    }

    @Override
    public void commitAsync(Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable OffsetCommitCallback callback) {
        guard.run(() -> parts.requireGroup().commits().commitInBackground(offsets, callback));
    }

    @Override
    public Map<TopicPartition, @Nullable OffsetAndMetadata> committed(
            Set<TopicPartition> partitions, Duration timeout) {
        Map<TopicPartition, OffsetAndMetadata> found = guard.call(
                () -> waiter.await(parts.requireGroup().commits().store().fetch(partitions, Deadline.after(timeout))));
        Map<TopicPartition, @Nullable OffsetAndMetadata> all = new HashMap<>();
        partitions.forEach(partition -> all.put(partition, found.get(partition)));
        return all;
    }

    @Override
    public List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
        return guard.call(() -> parts.queries.partitionsFor(topic, timeout));
    }

    @Override
    public Map<String, List<PartitionInfo>> listTopics(Duration timeout) {
        return guard.call(() -> parts.queries.listTopics(timeout));
    }

    @Override
    public Map<TopicPartition, Long> beginningOffsets(Collection<TopicPartition> partitions, Duration timeout) {
        return guard.call(() -> parts.queries.offsetsAt(OffsetLookup.End.BEGINNING, partitions, timeout));
    }

    @Override
    public Map<TopicPartition, Long> endOffsets(Collection<TopicPartition> partitions, Duration timeout) {
        return guard.call(() -> parts.queries.offsetsAt(OffsetLookup.End.LATEST, partitions, timeout));
    }

    @Override
    public Map<TopicPartition, @Nullable OffsetAndTimestamp> offsetsForTimes(
            Map<TopicPartition, Long> timestamps, Duration timeout) {
        return guard.call(() -> parts.queries.offsetsForTimes(timestamps, timeout));
    }

    @Override
    public OptionalLong currentLag(TopicPartition partition) {
        return guard.call(() -> positions.lag(partition));
    }

    @Override
    public ConsumerGroupMetadata groupMetadata() {
        return guard.call(() -> parts.requireGroup().identity());
    }

    @Override
    public void enforceRebalance(@Nullable String reason) {
        guard.run(() -> parts.requireGroup()
                .requestRebalance(Objects.requireNonNullElse(reason, "the application asked for it")));
    }

    @Override
    public Map<MetricName, ? extends Metric> metrics() {
        return parts.metrics.all();
    }

    @Override
    public void wakeup() {
        waiter.wakeup();
    }

    @Override
    public void close(CloseOptions options) {
        Deadline deadline = Deadline.after(options.timeout().orElse(CLOSE_TIMEOUT));
        guard.runIfOpen(() -> shutDown(options.groupMembershipOperation(), deadline));
    }

    private void shutDown(GroupMembershipOperation operation, Deadline deadline) {
        waiter.ignoreWakeups();
        try {
            parts.leaveGroup(operation, deadline);
        } finally {
            guard.markClosed();
            positions.assign(Set.of());
            parts.links.close();
            reader.close();
            if (parts.member != null) {
                parts.member.commits().abandonPending();
            }
            interceptors.close();
        }
    }
}
