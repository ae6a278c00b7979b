package dev.odradek.clients.internal;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The requests that store and read a group's offsets, as the consumer and the admin client both send them. */
public final class OffsetMessages {
    /** The last version that asks about a single group. */
    private static final int MAX_FETCH_VERSION = 7;

    private OffsetMessages() {}

    /** From outside any generation, until the caller names a member. */
    public static OffsetCommitRequest commit(String groupId, Map<TopicPartition, OffsetAndMetadata> offsets) {
        return new OffsetCommitRequest()
                .groupId(groupId)
                .topics(ByTopic.group(
                        offsets.keySet(),
                        partition -> entry(partition, requireNonNull(offsets.get(partition))),
                        (topic, partitions) ->
                                new OffsetCommitRequest.Topic().name(topic).partitions(partitions)));
    }

    /** One try. Null asks for all partitions; those without an offset are left out. */
    public static CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> fetch(
            CoordinatorLink coordinator,
            @Nullable Collection<TopicPartition> partitions,
            boolean requireStable,
            long timeoutMs) {
        OffsetFetchRequest request = new OffsetFetchRequest()
                .groupId(coordinator.key())
                .requireStable(requireStable)
                .topics(
                        partitions == null
                                ? null
                                : ByTopic.group(
                                        partitions,
                                        TopicPartition::partition,
                                        (topic, indexes) -> new OffsetFetchRequest.Topic()
                                                .name(topic)
                                                .partitionIndexes(indexes)));
        return coordinator
                .call(connection -> connection.send(
                        request, Math.min(MAX_FETCH_VERSION, connection.version(ApiKey.OFFSET_FETCH)), timeoutMs))
                .thenApply(response -> read(response, coordinator));
    }

    private static OffsetCommitRequest.Partition entry(TopicPartition partition, OffsetAndMetadata offset) {
        return new OffsetCommitRequest.Partition()
                .partitionIndex(partition.partition())
                .committedOffset(offset.offset())
                .committedLeaderEpoch(offset.leaderEpoch().orElse(-1))
                .committedMetadata(offset.metadata());
    }

    private static Map<TopicPartition, OffsetAndMetadata> read(
            OffsetFetchResponse response, CoordinatorLink coordinator) {
        coordinator.check(response.errorCode());
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        for (OffsetFetchResponse.Topic topic : response.topics()) {
            for (OffsetFetchResponse.Partition answer : topic.partitions()) {
                Errors.checkAccessTo(topic.name(), answer.errorCode());
                coordinator.check(answer.errorCode());
                if (answer.committedOffset() >= 0) {
                    offsets.put(
                            new TopicPartition(topic.name(), answer.partitionIndex()),
                            new OffsetAndMetadata(
                                    answer.committedOffset(),
                                    Optional.of(answer.committedLeaderEpoch()).filter(epoch -> epoch >= 0),
                                    Objects.requireNonNullElse(answer.metadata(), "")));
                }
            }
        }
        return offsets;
    }
}
