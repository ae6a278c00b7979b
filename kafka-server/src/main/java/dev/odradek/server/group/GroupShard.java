package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.GroupMetadataValue;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.server.coordinator.Shard;
import dev.odradek.server.coordinator.Tenure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    GroupShard(GroupRules rules, Tenure tenure) {
        this.rules = rules;
        this.tenure = tenure;
        this.offsets = new CommittedOffsets(tenure);
    }

    @Override
    public void replay(byte[] key, byte @Nullable [] value) {
        GroupRecords.read(key, value, this);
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
        replayed.clear();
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
            groups.remove(groupId);
        }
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

    ErrorCode heartbeat(HeartbeatRequest request) {
        Group group = groups.get(request.groupId());
        return group == null
                ? ErrorCode.UNKNOWN_MEMBER_ID
                : group.heartbeat(
                        request.memberId(), request.groupInstanceId(), request.generationId(), tenure.nowMs());
    }

    void commit(OffsetCommitRequest sender, Map<TopicPartition, OffsetCommitValue> values, Consumer<ErrorCode> then) {
        ErrorCode error = allowCommit(sender);
        if (error == ErrorCode.NONE && !values.isEmpty()) {
            offsets.commit(sender.groupId(), values, then);
        } else {
            then.accept(error);
        }
    }

    void forget(Set<TopicPartition> deleted) {
        offsets.forget(deleted, error -> {
            if (error != ErrorCode.NONE) {
                LOG.warn("Could not erase offsets of deleted partitions ({}); a failover may bring them back", error);
            }
        });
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
        GroupMetadataValue value = store.value().currentStateTimestamp(System.currentTimeMillis());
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

    /** Clients choose the names of groups and members. */
    private static String oneLine(String text) {
        return text.replaceAll("\\p{Cntrl}", "?");
    }
}
