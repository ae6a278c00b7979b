package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.server.coordinator.StateRecord;
import dev.odradek.server.coordinator.Tenure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The offsets of one shard's groups. A commit shows only once it is replicated, so no failover takes one back. */
final class CommittedOffsets {
    /** Keeps a batch of tombstones well under the usual limit on a message's size. */
    private static final int TOMBSTONES_PER_BATCH = 500;

    private final Tenure tenure;
    private final Map<String, Map<TopicPartition, OffsetCommitValue>> byGroup = new HashMap<>();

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

    void commit(String groupId, Map<TopicPartition, OffsetCommitValue> offsets, Consumer<ErrorCode> then) {
        List<StateRecord> records = new ArrayList<>(offsets.size());
        offsets.forEach((partition, value) -> records.add(GroupRecords.offset(groupId, partition, value)));
        tenure.append(records, error -> {
            if (error == ErrorCode.NONE) {
                offsets.forEach((partition, value) -> apply(groupId, partition, value));
            }
            then.accept(error == ErrorCode.MESSAGE_TOO_LARGE ? ErrorCode.INVALID_COMMIT_OFFSET_SIZE : error);
        });
    }

    /** Hides the offsets at once: whatever becomes of the tombstones, they are wrong for a new topic of that name. */
    void forget(Set<TopicPartition> deleted, Consumer<ErrorCode> afterEachBatch) {
        List<StateRecord> tombstones = new ArrayList<>();
        byGroup.forEach((groupId, offsets) -> {
            for (TopicPartition partition :
                    offsets.keySet().stream().filter(deleted::contains).toList()) {
                offsets.remove(partition);
                tombstones.add(GroupRecords.offsetTombstone(groupId, partition));
            }
        });
        byGroup.values().removeIf(Map::isEmpty);
        for (int from = 0; from < tombstones.size(); from += TOMBSTONES_PER_BATCH) {
            int to = Math.min(from + TOMBSTONES_PER_BATCH, tombstones.size());
            tenure.append(tombstones.subList(from, to), afterEachBatch);
        }
    }

    /** Null asks for all that the group has. */
    List<OffsetFetchResponse.Topic> fetch(String groupId, @Nullable List<OffsetFetchRequest.Topic> wanted) {
        Map<TopicPartition, OffsetCommitValue> offsets = byGroup.getOrDefault(groupId, Map.of());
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
