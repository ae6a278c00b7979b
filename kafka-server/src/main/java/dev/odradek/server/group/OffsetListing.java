package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One group's offsets as OffsetFetch shows them. Each member asks in each rebalance, so the work follows what is asked
 * for and not the size of the group.
 *
 * @param unstable the reader is told to ask again for these
 * @param topicIds gives the id that a topic of this name has at present
 */
record OffsetListing(
        Map<TopicPartition, OffsetCommitValue> offsets, Set<TopicPartition> unstable, Function<String, Uuid> topicIds) {
    /** An offset in an earlier topic of the same name stays if no coordinator sees the deletion, and must not show. */
    private @Nullable OffsetCommitValue current(TopicPartition id) {
        OffsetCommitValue value = offsets.get(id);
        return value == null || differ(value.committedTopicId(), topicIds.apply(id.topic())) ? null : value;
    }

    private static boolean differ(Uuid one, Uuid other) {
        return !one.equals(other) && !one.equals(Uuid.ZERO_UUID) && !other.equals(Uuid.ZERO_UUID);
    }

    /** Null asks for all that the group has. */
    List<OffsetFetchResponse.Topic> select(@Nullable List<OffsetFetchRequest.Topic> wanted) {
        List<OffsetFetchResponse.Topic> topics = new ArrayList<>();
        for (OffsetFetchRequest.Topic topic : wanted == null ? everything() : wanted) {
            OffsetFetchResponse.Topic answer = new OffsetFetchResponse.Topic().name(topic.name());
            for (int index : topic.partitionIndexes()) {
                answer.partitions().add(describe(new TopicPartition(topic.name(), index)));
            }
            topics.add(answer);
        }
        return topics;
    }

    private List<OffsetFetchRequest.Topic> everything() {
        Set<TopicPartition> partitions = new HashSet<>(offsets.keySet());
        partitions.removeIf(partition -> current(partition) == null);
        partitions.addAll(unstable);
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
    private OffsetFetchResponse.Partition describe(TopicPartition id) {
        OffsetFetchResponse.Partition partition = new OffsetFetchResponse.Partition()
                .partitionIndex(id.partition())
                .committedOffset(-1);
        if (unstable.contains(id)) {
            return partition.errorCode(ErrorCode.UNSTABLE_OFFSET_COMMIT);
        }
        OffsetCommitValue value = current(id);
        return value == null
                ? partition
                : partition
                        .committedOffset(value.offset())
                        .committedLeaderEpoch(value.leaderEpoch())
                        .metadata(value.metadata());
    }
}
