package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The questions that a consumer can ask about any topic, assigned or not. Each blocks, and ends at a wakeup. */
final class ClusterQueries {
    private final ClusterLinks links;
    private final OffsetLookup offsetLookup;
    private final Waiter waiter;
    private final boolean createMissing;

    ClusterQueries(ClusterLinks links, OffsetLookup offsetLookup, Waiter waiter, boolean createMissing) {
        this.links = links;
        this.offsetLookup = offsetLookup;
        this.waiter = waiter;
        this.createMissing = createMissing;
    }

    List<PartitionInfo> partitionsFor(String topic, Duration timeout) {
        return lookUp("looking up topic '" + topic + "'", List.of(topic), timeout, layout -> {
            TopicLayout found = layout.topic(topic);
            return found.error() == ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
                    ? List.of()
                    : found.checked().toInfos();
        });
    }

    Map<String, List<PartitionInfo>> listTopics(Duration timeout) {
        return lookUp(
                "listing topics",
                null,
                timeout,
                layout -> layout.topics().values().stream()
                        .collect(Collectors.toMap(TopicLayout::name, TopicLayout::toInfos)));
    }

    private <T> T lookUp(
            String doing, @Nullable List<String> topics, Duration timeout, Function<ClusterLayout, T> read) {
        return waiter.await(links.loop()
                .retry(
                        doing,
                        Deadline.after(timeout),
                        () -> links.lookUp(topics, createMissing).thenApply(read)));
    }

    Map<TopicPartition, Long> offsetsAt(OffsetLookup.End end, Collection<TopicPartition> partitions, Duration timeout) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        offsetLookup
                .find(partitions, end, Deadline.after(timeout))
                .forEach((partition, result) -> offsets.put(partition, waiter.await(result)));
        return offsets;
    }

    Map<TopicPartition, @Nullable OffsetAndTimestamp> offsetsForTimes(
            Map<TopicPartition, Long> timestamps, Duration timeout) {
        timestamps.forEach((partition, timestamp) -> {
            if (timestamp < 0) {
                throw new IllegalArgumentException(
                        "The timestamp for " + partition + " cannot be negative: " + timestamp);
            }
        });
        Map<TopicPartition, @Nullable OffsetAndTimestamp> offsets = new HashMap<>();
        offsetLookup.findAt(Map.copyOf(timestamps), Deadline.after(timeout)).forEach((partition, result) -> {
            OffsetLookup.Found found = waiter.await(result);
            offsets.put(
                    partition,
                    found.offset() < 0
                            ? null
                            : new OffsetAndTimestamp(found.offset(), found.timestamp(), found.leaderEpoch()));
        });
        return offsets;
    }
}
