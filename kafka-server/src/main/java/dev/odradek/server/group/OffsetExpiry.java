package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.GroupKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Decides which offsets a group has kept for long enough. Its times are dates, as they must outlast a coordinator. */
record OffsetExpiry(long retentionMs, long checkIntervalMs) {
    /** In a record, a time that is not set. */
    static final long UNSET = -1;

    static OffsetExpiry of(BrokerConfig config) {
        return new OffsetExpiry(
                Duration.ofMinutes(config.get(GroupKeys.OFFSETS_RETENTION_MINUTES))
                        .toMillis(),
                config.get(GroupKeys.OFFSETS_RETENTION_CHECK_INTERVAL_MS));
    }

    /** {@code storedAtMs} is when the group was last written, so for an empty one when its last member left. */
    List<TopicPartition> expired(
            GroupStatus group, long storedAtMs, Map<TopicPartition, OffsetCommitValue> offsets, long dateMs) {
        // In a rebalance, the member that reads a topic may be the one that is just restarting.
        if (!group.isEmpty() && group.phase() != Group.Phase.STABLE) {
            return List.of();
        }
        Predicate<String> inUse = group.topicsInUse();
        long emptySinceMs = group.isEmpty() ? storedAtMs : UNSET;
        List<TopicPartition> expired = new ArrayList<>();
        offsets.forEach((partition, offset) -> {
            if (!inUse.test(partition.topic()) && isDue(offset, emptySinceMs, dateMs)) {
                expired.add(partition);
            }
        });
        return expired;
    }

    private boolean isDue(OffsetCommitValue offset, long emptySinceMs, long dateMs) {
        return offset.expireTimestamp() != UNSET
                ? dateMs >= offset.expireTimestamp()
                : dateMs - retentionMs >= Math.max(emptySinceMs, offset.commitTimestamp());
    }
}
