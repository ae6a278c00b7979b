package dev.odradek.server.api.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.zk.ConsumerZnodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Version 0 of OffsetCommit and OffsetFetch, whose offsets are in ZooKeeper and unknown to the group's coordinator. Any
 * broker serves them.
 *
 * @param thread a single one, so that commits take effect in their order
 */
public record ZooKeeperOffsets(ConsumerZnodes znodes, MetadataCache metadata, Executor thread) {
    /** Keeps the offsets without their metadata, for which the znodes have no place. */
    CompletableFuture<ErrorCode> commit(String groupId, Map<TopicPartition, OffsetCommitValue> values) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        values.forEach((id, value) -> offsets.put(id, value.offset()));
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        znodes.commit(groupId, offsets);
                        return ErrorCode.NONE;
                    } catch (RefusedException e) {
                        return e.error();
                    }
                },
                thread);
    }

    CompletableFuture<List<OffsetFetchResponse.Topic>> fetch(String groupId, List<OffsetFetchRequest.Topic> topics) {
        return CompletableFuture.supplyAsync(() -> answer(topics, znodes.read(groupId, existing(topics))), thread);
    }

    private Set<TopicPartition> existing(List<OffsetFetchRequest.Topic> topics) {
        Set<TopicPartition> partitions = new HashSet<>();
        for (OffsetFetchRequest.Topic topic : topics) {
            topic.partitionIndexes().forEach(index -> partitions.add(new TopicPartition(topic.name(), index)));
        }
        partitions.removeIf(id -> metadata.view().partition(id) == null);
        return partitions;
    }

    private static List<OffsetFetchResponse.Topic> answer(
            List<OffsetFetchRequest.Topic> topics, Map<TopicPartition, OptionalLong> stored) {
        List<OffsetFetchResponse.Topic> answers = new ArrayList<>();
        for (OffsetFetchRequest.Topic topic : topics) {
            OffsetFetchResponse.Topic answer = new OffsetFetchResponse.Topic().name(topic.name());
            for (int index : topic.partitionIndexes()) {
                answer.partitions().add(answer(new TopicPartition(topic.name(), index), stored));
            }
            answers.add(answer);
        }
        return answers;
    }

    /** In this version, "no offset" has the error of a partition that does not exist. */
    private static OffsetFetchResponse.Partition answer(TopicPartition id, Map<TopicPartition, OptionalLong> all) {
        OptionalLong stored = all.get(id);
        OffsetFetchResponse.Partition answer = new OffsetFetchResponse.Partition()
                .partitionIndex(id.partition())
                .committedOffset(-1);
        if (stored == null) {
            return answer.errorCode(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        }
        return stored.isPresent()
                ? answer.committedOffset(stored.getAsLong())
                : answer.errorCode(ErrorCode.UNKNOWN_SERVER_ERROR);
    }
}
