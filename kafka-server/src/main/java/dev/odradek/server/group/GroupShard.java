package dev.odradek.server.group;

import static dev.odradek.server.support.LogText.oneLine;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.header.Header;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.server.coordinator.Shard;
import dev.odradek.server.coordinator.Tenure;
import dev.odradek.server.coordinator.VerifiedProducer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups of one partition of {@code __consumer_offsets}: gives them their events and carries out their effects. */
final class GroupShard implements Shard, GroupRecords.Reader {
    private static final Logger LOG = LoggerFactory.getLogger(GroupShard.class);

    /** Something that happens to a group. */
    interface Event {
        List<Effect> applyTo(Group group, long nowMs);
    }

    private final GroupRules rules;
    private final Tenure tenure;
    private final CommittedOffsets offsets;
    private final Map<String, Group> groups = new HashMap<>();
    private final Map<String, GroupMetadataValue> replayed = new HashMap<>();
    private final Map<String, Long> storedAtMs = new HashMap<>();
    private final Map<String, Long> weights = new HashMap<>();
    private final DeletedPartitions deleted;
    private final GroupUpkeep upkeep;

    GroupShard(GroupRules rules, OffsetExpiry expiry, DeletedPartitions deleted, Tenure tenure) {
        this.deleted = deleted;
        this.rules = rules;
        this.tenure = tenure;
        this.offsets = new CommittedOffsets(tenure);
        this.upkeep = new GroupUpkeep(this, offsets, expiry, tenure);
    }

    @Override
    public void replay(byte[] key, byte @Nullable [] value, List<Header> headers) {
        GroupRecords.read(key, value, headers, this);
    }

    @Override
    public void replayInTransaction(
            long producerId, long offset, byte[] key, byte @Nullable [] value, List<Header> headers) {
        GroupRecords.read(key, value, headers, (groupId, partition, committed) -> {
            if (committed != null) {
                offsets.hold(new PendingOffsets.Pending(groupId, partition, committed, producerId, offset));
            }
        });
    }

    @Override
    public void onMarker(long producerId, boolean commit, long markerOffset) {
        offsets.onMarker(producerId, commit, markerOffset);
    }

    @Override
    public void onOffset(String groupId, TopicPartition partition, @Nullable OffsetCommitValue value) {
        offsets.apply(groupId, partition, value);
    }

    @Override
    public void onGroup(String groupId, @Nullable GroupMetadataValue value) {
        replayed.compute(groupId, (id, earlier) -> value);
    }

    @Override
    public void onLoaded() {
        replayed.forEach((groupId, stored) -> handle(groupId, (group, nowMs) -> group.restore(stored, nowMs)));
        replayed.forEach((groupId, stored) -> storedAtMs.putIfAbsent(groupId, stored.currentStateTimestamp()));
        replayed.clear();
        offsets.forget(deleted::isGone);
        upkeep.scheduleSweep();
    }

    CommittedOffsets offsets() {
        return offsets;
    }

    /** An unknown group behaves as a blank one, and is kept only if the event leaves a mark on it. */
    void handle(String groupId, Event event) {
        Group group = groups.computeIfAbsent(groupId, id -> new Group(rules));
        List<Effect> effects = event.applyTo(group, tenure.nowMs());
        tenure.setAlarm(groupId, group.nextDeadlineMs(), () -> handle(groupId, Group::onTimer));
        if (group.isBlank()) {
            remove(groupId);
        }
        weigh(groupId);
        for (Effect effect : effects) {
            if (effect instanceof Effect.Answer<?> answer) {
                answer.deliver();
            } else if (effect instanceof Effect.Store store) {
                store(groupId, store);
            } else if (effect instanceof Effect.Note note) {
                LOG.info("Group {} {}", oneLine(groupId), oneLine(note.text()));
            }
        }
    }

    private void remove(String groupId) {
        groups.remove(groupId);
        tenure.dropAlarm(groupId);
    }

    private void weigh(String groupId) {
        Group group = groups.get(groupId);
        long weight = group == null ? 0 : Weights.ofGroup(groupId) + group.weightOfMembers();
        Long before = group == null ? weights.remove(groupId) : weights.put(groupId, weight);
        tenure.heap().add(weight - (before == null ? 0 : before));
    }

    void join(Joiner joiner, Consumer<JoinGroupResponse> waiter) {
        if (joiner.isAnonymous()) {
            tenure.heap().requireRoomToAdd(Weights.of(joiner));
        } else {
            tenure.heap().requireRoomToGrow(Weights.of(joiner));
        }
        handle(joiner.request().groupId(), (group, nowMs) -> group.join(joiner, waiter, nowMs));
    }

    void sync(SyncGroupRequest request, Consumer<SyncGroupResponse> waiter) {
        tenure.heap()
                .requireRoomToGrow(request.assignments().stream()
                        .mapToLong(it -> it.assignment().length)
                        .sum());
        handle(request.groupId(), (group, nowMs) -> group.sync(request, waiter, nowMs));
    }

    ErrorCode heartbeat(HeartbeatRequest request) {
        Group group = groups.get(request.groupId());
        return group == null
                ? ErrorCode.UNKNOWN_MEMBER_ID
                : group.heartbeat(
                        request.memberId(), request.groupInstanceId(), request.generationId(), tenure.nowMs());
    }

    void commit(OffsetCommitRequest sender, Map<TopicPartition, OffsetCommitValue> values, Consumer<ErrorCode> then) {
        commitUnless(allowCommit(sender), sender.groupId(), values, null, then);
    }

    /** Taken before a producer is verified. */
    long endOffset() {
        return tenure.endOffset();
    }

    void commitInTransaction(
            TxnOffsetCommitRequest sender,
            VerifiedProducer producer,
            Map<TopicPartition, OffsetCommitValue> values,
            Consumer<ErrorCode> then) {
        ErrorCode error = groupOrBlank(sender.groupId())
                .allowTransactionalCommit(sender.memberId(), sender.groupInstanceId(), sender.generationId());
        commitUnless(error, sender.groupId(), values, producer, then);
    }

    private void commitUnless(
            ErrorCode error,
            String groupId,
            Map<TopicPartition, OffsetCommitValue> values,
            @Nullable VerifiedProducer producer,
            Consumer<ErrorCode> then) {
        // A deletion may have overtaken the request on its way to this thread.
        values.keySet().removeIf(deleted::isGone);
        if (error == ErrorCode.NONE && !values.isEmpty()) {
            offsets.commit(groupId, values, producer, then);
        } else {
            then.accept(error);
        }
    }

    /** Those with only offsets included. */
    Set<String> groupIds() {
        Set<String> ids = new HashSet<>(groups.keySet());
        ids.addAll(offsets.groupIds());
        return ids;
    }

    boolean knows(String groupId) {
        return groups.containsKey(groupId) || offsets.knows(groupId);
    }

    GroupStatus status(String groupId) {
        return groupOrBlank(groupId).status();
    }

    private Group groupOrBlank(String groupId) {
        return Objects.requireNonNullElseGet(groups.get(groupId), () -> new Group(rules));
    }

    /** The date of the group's latest record. */
    long storedAtMs(String groupId) {
        return storedAtMs.getOrDefault(groupId, OffsetExpiry.UNSET);
    }

    /** Writes the tombstone of an empty group. One that is joined meanwhile lives on, and is stored again later. */
    void bury(String groupId, Consumer<ErrorCode> then) {
        int generationId = status(groupId).generation().id();
        tenure.append(List.of(GroupRecords.groupTombstone(groupId)), error -> {
            GroupStatus status = status(groupId);
            if (error == ErrorCode.NONE
                    && status.isEmpty()
                    && status.generation().id() == generationId) {
                remove(groupId);
                storedAtMs.remove(groupId);
                weigh(groupId);
                LOG.info("Group {} is removed", oneLine(groupId));
            }
            then.accept(error);
        });
    }

    GroupUpkeep upkeep() {
        return upkeep;
    }

    private ErrorCode allowCommit(OffsetCommitRequest sender) {
        Group group = groups.get(sender.groupId());
        int generation = sender.generationIdOrMemberEpoch();
        if (group == null) {
            return generation < 0 ? ErrorCode.NONE : ErrorCode.ILLEGAL_GENERATION;
        }
        return group.allowCommit(sender.memberId(), sender.groupInstanceId(), generation, tenure.nowMs());
    }

    private void store(String groupId, Effect.Store store) {
        GroupMetadataValue value = store.value().currentStateTimestamp(tenure.dateMs());
        storedAtMs.put(groupId, value.currentStateTimestamp());
        tenure.append(List.of(GroupRecords.group(groupId, value)), error -> {
            if (error != ErrorCode.NONE) {
                LOG.warn("Group {} could not be written to __consumer_offsets: {}", oneLine(groupId), error);
            }
            handle(groupId, (group, nowMs) -> group.onStored(store, forMembers(error), nowMs));
        });
    }

    /** Members expect neither of these errors from a join or a sync. */
    private static ErrorCode forMembers(ErrorCode error) {
        return switch (error) {
            case REQUEST_TIMED_OUT -> ErrorCode.REBALANCE_IN_PROGRESS;
            case MESSAGE_TOO_LARGE -> ErrorCode.UNKNOWN_SERVER_ERROR;
            default -> error;
        };
    }
}
