package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetForLeaderEpochRequest;
import dev.odradek.protocol.message.OffsetForLeaderEpochResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Asks a new leader whether its log still holds what feeds have read under earlier ones. */
final class TruncationCheck {
    private static final int CONSUMER_REPLICA_ID = -1;

    private TruncationCheck() {}

    static boolean isDue(Feed feed, PartitionLayout partition) {
        return feed.fetchEpoch >= 0 && partition.leaderEpoch() > feed.confirmedEpoch;
    }

    static OffsetForLeaderEpochRequest request(Map<TopicPartition, Feed> asked, ClusterLayout layout) {
        return new OffsetForLeaderEpochRequest()
                .replicaId(CONSUMER_REPLICA_ID)
                .topics(ByTopic.group(
                        asked.keySet(),
                        partition -> new OffsetForLeaderEpochRequest.Partition()
                                .partition(partition.partition())
                                .currentLeaderEpoch(requireNonNull(layout.partition(partition))
                                        .leaderEpoch())
                                .leaderEpoch(requireNonNull(asked.get(partition)).fetchEpoch),
                        (topic, partitions) -> new OffsetForLeaderEpochRequest.Topic()
                                .topic(topic)
                                .partitions(partitions)));
    }

    /** Confirms each feed that was asked about, or passes it to {@code onFailure}. */
    static void read(
            OffsetForLeaderEpochResponse response,
            Map<TopicPartition, Feed> asked,
            ClusterLayout layout,
            BiConsumer<Feed, KafkaException> onFailure) {
        Map<TopicPartition, OffsetForLeaderEpochResponse.Partition> answers = new HashMap<>();
        response.topics()
                .forEach(topic -> topic.partitions()
                        .forEach(answer -> answers.put(new TopicPartition(topic.topic(), answer.partition()), answer)));
        asked.forEach((partition, feed) -> {
            OffsetForLeaderEpochResponse.Partition answer = answers.get(partition);
            if (answer == null || answer.errorCode() != ErrorCode.NONE) {
                onFailure.accept(
                        feed,
                        Errors.of(
                                answer == null ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : answer.errorCode(), partition));
            } else if (answer.endOffset() >= 0 && answer.endOffset() < feed.fetchOffset) {
                OffsetAndMetadata divergence =
                        new OffsetAndMetadata(answer.endOffset(), Feed.epochIfKnown(answer.leaderEpoch()), "");
                onFailure.accept(
                        feed,
                        new LogTruncationException(Map.of(partition, feed.fetchOffset), Map.of(partition, divergence)));
            } else {
                feed.confirmedEpoch =
                        requireNonNull(layout.partition(partition)).leaderEpoch();
            }
        });
    }
}
