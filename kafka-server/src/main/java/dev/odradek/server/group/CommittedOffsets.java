package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.server.coordinator.StateRecord;
import dev.odradek.server.coordinator.Tenure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The offsets of one shard's groups. A commit shows only once it is replicated, so no failover takes one back. */
final class CommittedOffsets {
    /** Keeps a batch of tombstones well under the usual limit on a message's size. */
    private static final int KEY_CHARACTERS_PER_BATCH = 128 * 1024;

    private static final int MAX_TOPIC_CHARACTERS = 249;
    private static final long ERASE_RETRY_MS = 1000;

    private final Tenure tenure;
    private final Map<String, Map<TopicPartition, OffsetCommitValue>> byGroup = new HashMap<>();

    /** Each group's commits that await replication, oldest first, which is the order of their outcomes. */
    private final Map<String, List<Map<TopicPartition, OffsetCommitValue>>> underWay = new HashMap<>();

    CommittedOffsets(Tenure tenure) {
        this.tenure = tenure;
    }

    /** Follows a record that is in the log; null removes. */
    void apply(String groupId, TopicPartition partition, @Nullable OffsetCommitValue value) {
        Map<TopicPartition, OffsetCommitValue> offsets = byGroup.computeIfAbsent(groupId, id -> new HashMap<>());
        if (value != null) {
            offsets.put(partition, value);
        } else {
            offsets.remove(partition);
        }
        if (offsets.isEmpty()) {
            byGroup.remove(groupId);
        }
    }

    Set<String> groupIds() {
        return byGroup.keySet();
    }

    private Map<TopicPartition, OffsetCommitValue> of(String groupId) {
        return byGroup.getOrDefault(groupId, Map.of());
    }

    /** The offsets that no commit under way is about to replace. */
    Map<TopicPartition, OffsetCommitValue> settled(String groupId) {
        Map<TopicPartition, OffsetCommitValue> settled = new HashMap<>(of(groupId));
        underWay.getOrDefault(groupId, List.of())
                .forEach(commit -> settled.keySet().removeAll(commit.keySet()));
        return settled;
    }

    /** Those with an offset, and those that are about to get one. */
    Set<TopicPartition> partitionsOf(String groupId) {
        Set<TopicPartition> partitions = new HashSet<>(of(groupId).keySet());
        underWay.getOrDefault(groupId, List.of()).forEach(commit -> partitions.addAll(commit.keySet()));
        return partitions;
    }

    /** Takes over {@code offsets}, which must be a map that can change. */
    void commit(String groupId, Map<TopicPartition, OffsetCommitValue> offsets, Consumer<ErrorCode> then) {
        List<StateRecord> records = new ArrayList<>(offsets.size());
        offsets.forEach((partition, value) -> records.add(GroupRecords.offset(groupId, partition, value)));
        List<Map<TopicPartition, OffsetCommitValue>> commits =
                underWay.computeIfAbsent(groupId, id -> new ArrayList<>());
        commits.add(offsets);
        tenure.append(records, error -> {
            commits.remove(0);
            if (commits.isEmpty()) {
                underWay.remove(groupId);
            }
            if (error == ErrorCode.NONE) {
                offsets.forEach((partition, value) -> apply(groupId, partition, value));
            }
            then.accept(error == ErrorCode.MESSAGE_TOO_LARGE ? ErrorCode.INVALID_COMMIT_OFFSET_SIZE : error);
        });
    }

    /** Like a commit, this shows once it is replicated. {@code then} gets the first error, if there was one. */
    void erase(String groupId, Collection<TopicPartition> partitions, Consumer<ErrorCode> then) {
        if (partitions.isEmpty()) {
            then.accept(ErrorCode.NONE);
            return;
        }
        // All batches are appended at once, so that none can come after a later commit.
        List<TopicPartition> all = List.copyOf(partitions);
        List<ErrorCode> errors = new ArrayList<>();
        int perBatch = Math.max(1, KEY_CHARACTERS_PER_BATCH / (groupId.length() + MAX_TOPIC_CHARACTERS));
        for (int from = 0; from < all.size(); from += perBatch) {
            List<TopicPartition> batch = all.subList(from, Math.min(from + perBatch, all.size()));
            boolean last = from + perBatch >= all.size();
            tenure.append(
                    batch.stream()
                            .map(partition -> GroupRecords.offsetTombstone(groupId, partition))
                            .toList(),
                    error -> {
                        if (error == ErrorCode.NONE) {
                            batch.forEach(partition -> apply(groupId, partition, null));
                        } else {
                            errors.add(error);
                        }
                        if (last) {
                            then.accept(errors.isEmpty() ? ErrorCode.NONE : errors.get(0));
                        }
                    });
        }
    }

    /** Hides the offsets at once: whatever becomes of the tombstones, they are wrong for a new topic of that name. */
    void forget(Predicate<TopicPartition> deleted) {
        Set<String> groupIds = new HashSet<>(byGroup.keySet());
        groupIds.addAll(underWay.keySet());
        for (String groupId : groupIds) {
            List<TopicPartition> stale =
                    partitionsOf(groupId).stream().filter(deleted).toList();
            stale.forEach(partition -> apply(groupId, partition, null));
            underWay.getOrDefault(groupId, List.of()).forEach(commit -> stale.forEach(commit::remove));
            eraseHidden(groupId, stale);
        }
    }

    /** Tries until it succeeds, or a failover would bring the offsets back. Those committed since are left alone. */
    private void eraseHidden(String groupId, List<TopicPartition> stale) {
        erase(groupId, stale, error -> {
            if (error != ErrorCode.NONE) {
                tenure.setAlarm(new Object(), tenure.nowMs() + ERASE_RETRY_MS, () -> {
                    Set<TopicPartition> renewed = partitionsOf(groupId);
                    eraseHidden(
                            groupId,
                            stale.stream()
                                    .filter(partition -> !renewed.contains(partition))
                                    .toList());
                });
            }
        });
    }

    /** Null asks for all that the group has. */
    List<OffsetFetchResponse.Topic> fetch(String groupId, @Nullable List<OffsetFetchRequest.Topic> wanted) {
        Map<TopicPartition, OffsetCommitValue> offsets = of(groupId);
        List<OffsetFetchResponse.Topic> topics = new ArrayList<>();
        for (OffsetFetchRequest.Topic topic : wanted == null ? byTopic(offsets.keySet()) : wanted) {
            OffsetFetchResponse.Topic answer = new OffsetFetchResponse.Topic().name(topic.name());
            for (int index : topic.partitionIndexes()) {
                answer.partitions().add(describe(index, offsets.get(new TopicPartition(topic.name(), index))));
            }
            topics.add(answer);
        }
        return topics;
    }

    private static List<OffsetFetchRequest.Topic> byTopic(Set<TopicPartition> partitions) {
        Map<String, OffsetFetchRequest.Topic> topics = new TreeMap<>();
        for (TopicPartition partition : partitions) {
            topics.computeIfAbsent(partition.topic(), name -> new OffsetFetchRequest.Topic().name(name))
                    .partitionIndexes()
                    .add(partition.partition());
        }
        topics.values().forEach(topic -> topic.partitionIndexes().sort(null));
        return List.copyOf(topics.values());
    }

    /** Having no offset is not an error. */
    private static OffsetFetchResponse.Partition describe(int index, @Nullable OffsetCommitValue value) {
        OffsetFetchResponse.Partition partition = new OffsetFetchResponse.Partition().partitionIndex(index);
        return value == null
                ? partition.committedOffset(-1)
                : partition
                        .committedOffset(value.offset())
                        .committedLeaderEpoch(value.leaderEpoch())
                        .metadata(value.metadata());
    }
}
