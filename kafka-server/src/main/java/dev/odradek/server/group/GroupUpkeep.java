package dev.odradek.server.group;

import static dev.odradek.server.support.LogText.oneLine;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.ListGroupsResponse;
import dev.odradek.server.coordinator.Tenure;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows one shard's groups, and removes groups and offsets when asked to or when they expire. */
final class GroupUpkeep {
    private static final Logger LOG = LoggerFactory.getLogger(GroupUpkeep.class);

    /** As good as never, and safe to add to a time. */
    private static final long LONGEST_INTERVAL_MS = Long.MAX_VALUE / 2;

    private final GroupShard shard;
    private final CommittedOffsets offsets;
    private final OffsetExpiry expiry;
    private final Tenure tenure;

    GroupUpkeep(GroupShard shard, CommittedOffsets offsets, OffsetExpiry expiry, Tenure tenure) {
        this.shard = shard;
        this.offsets = offsets;
        this.expiry = expiry;
        this.tenure = tenure;
    }

    List<ListGroupsResponse.Group> list() {
        return shard.groupIds().stream()
                .map(id -> shard.status(id).toListed(id))
                .toList();
    }

    DescribeGroupsResponse.Group describe(String groupId) {
        return shard.knows(groupId)
                ? shard.status(groupId).toDescribed(groupId)
                : new DescribeGroupsResponse.Group().groupId(groupId).groupState("Dead");
    }

    void delete(String groupId, Consumer<ErrorCode> then) {
        if (!existing(groupId).isEmpty()) {
            throw new RefusedException(ErrorCode.NON_EMPTY_GROUP);
        }
        offsets.erase(groupId, offsets.partitionsOf(groupId), error -> {
            // A member that has joined since must not lose the record of its generation.
            if (error == ErrorCode.NONE && shard.status(groupId).isEmpty()) {
                shard.bury(groupId, then);
            } else {
                then.accept(error);
            }
        });
    }

    /** Answers with the partitions that keep their offset because a member reads their topic. */
    void deleteOffsets(String groupId, Set<TopicPartition> partitions, CompletableFuture<Set<TopicPartition>> answer) {
        GroupStatus group = existing(groupId);
        if (!group.isEmpty() && !group.isOfConsumers()) {
            throw new RefusedException(ErrorCode.NON_EMPTY_GROUP);
        }
        Predicate<String> inUse = group.topicsInUse();
        Set<TopicPartition> kept = partitions.stream()
                .filter(partition -> inUse.test(partition.topic()))
                .collect(Collectors.toSet());
        Set<TopicPartition> doomed = offsets.partitionsOf(groupId);
        doomed.retainAll(partitions);
        doomed.removeAll(kept);
        offsets.erase(groupId, doomed, error -> {
            if (error == ErrorCode.NONE) {
                answer.complete(kept);
            } else {
                answer.completeExceptionally(new RefusedException(error));
            }
        });
    }

    void scheduleSweep() {
        tenure.setAlarm(this, tenure.nowMs() + Math.min(expiry.checkIntervalMs(), LONGEST_INTERVAL_MS), () -> {
            scheduleSweep();
            long dateMs = tenure.dateMs();
            shard.groupIds().forEach(groupId -> sweep(groupId, dateMs));
        });
    }

    /** What fails is still there for the next sweep. */
    private void sweep(String groupId, long dateMs) {
        List<TopicPartition> expired =
                expiry.expired(shard.status(groupId), shard.storedAtMs(groupId), offsets.settled(groupId), dateMs);
        offsets.erase(groupId, expired, error -> {
            if (error == ErrorCode.NONE && !expired.isEmpty()) {
                LOG.info("Group {} lost {} expired offset(s)", oneLine(groupId), expired.size());
            }
            if (shard.knows(groupId)
                    && shard.status(groupId).isDeserted()
                    && offsets.partitionsOf(groupId).isEmpty()) {
                shard.bury(groupId, outcome -> {});
            }
        });
    }

    private GroupStatus existing(String groupId) {
        if (!shard.knows(groupId)) {
            throw new RefusedException(ErrorCode.GROUP_ID_NOT_FOUND);
        }
        return shard.status(groupId);
    }
}
