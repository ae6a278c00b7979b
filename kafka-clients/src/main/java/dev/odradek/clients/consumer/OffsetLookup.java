package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.PartitionLayout;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ListOffsetsRequest;
import dev.odradek.protocol.message.ListOffsetsResponse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Asks the leaders where their partitions begin and end. Any thread may call it. */
final class OffsetLookup {
    /** The ends of a log, with the timestamps that stand for them in a request. */
    enum End {
        BEGINNING(-2),
        LATEST(-1);

        private final long timestamp;

        End(long timestamp) {
            this.timestamp = timestamp;
        }
    }

    private static final int CONSUMER_REPLICA_ID = -1;

    private final ClusterLinks links;
    private final int isolationLevel;
    private final boolean createMissing;

    OffsetLookup(ClientSettings settings, ClusterLinks links) {
        this.links = links;
        this.isolationLevel = ConsumerKeys.isolationLevel(settings);
        this.createMissing = settings.get(ConsumerKeys.ALLOW_AUTO_CREATE_TOPICS);
    }

    /** A result for each partition, so that one without a leader holds up no other. */
    Map<TopicPartition, CompletableFuture<Long>> find(
            Collection<TopicPartition> partitions, End end, Deadline deadline) {
        return links.loop().retryEach("looking up offsets", deadline, partitions, open -> {
            Set<String> topics =
                    open.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
            return links.lookUp(topics, createMissing)
                    .thenCompose(layout -> askLeaders(layout, open, end))
                    .whenComplete((ignored, failure) -> {
                        if (failure != null) {
                            links.preferAnotherBroker();
                        }
                    });
        });
    }

    private CompletableFuture<Void> askLeaders(
            ClusterLayout layout, Map<TopicPartition, CompletableFuture<Long>> open, End end) {
        List<CompletableFuture<?>> tries = new ArrayList<>();
        Map<Node, List<TopicPartition>> byLeader = new HashMap<>();
        for (TopicPartition id : open.keySet()) {
            PartitionLayout partition = layout.partition(id);
            if (partition != null && partition.leader() != null) {
                byLeader.computeIfAbsent(partition.leader(), leader -> new ArrayList<>())
                        .add(id);
            } else {
                TopicLayout topic = layout.topic(id.topic());
                ErrorCode missing = topic.exists() ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : topic.error();
                tries.add(onError(id, partition == null ? missing : ErrorCode.LEADER_NOT_AVAILABLE, open));
            }
        }
        byLeader.forEach((leader, asked) -> tries.add(
                links.send(leader, request(asked, layout, end)).thenCompose(response -> settle(response, open))));
        return CompletableFuture.allOf(tries.toArray(CompletableFuture<?>[]::new));
    }

    private ListOffsetsRequest request(List<TopicPartition> asked, ClusterLayout layout, End end) {
        return new ListOffsetsRequest()
                .replicaId(CONSUMER_REPLICA_ID)
                .isolationLevel(isolationLevel)
                .topics(ByTopic.group(
                        asked,
                        partition -> new ListOffsetsRequest.Partition()
                                .partitionIndex(partition.partition())
                                .currentLeaderEpoch(requireNonNull(layout.partition(partition))
                                        .leaderEpoch())
                                .timestamp(end.timestamp),
                        (topic, partitions) ->
                                new ListOffsetsRequest.Topic().name(topic).partitions(partitions)));
    }

    private static CompletableFuture<Void> settle(
            ListOffsetsResponse response, Map<TopicPartition, CompletableFuture<Long>> open) {
        List<CompletableFuture<?>> errors = new ArrayList<>();
        for (ListOffsetsResponse.Topic topic : response.topics()) {
            for (ListOffsetsResponse.Partition answer : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), answer.partitionIndex());
                if (answer.errorCode() == ErrorCode.NONE) {
                    requireNonNull(open.get(id)).complete(answer.offset());
                } else {
                    errors.add(onError(id, answer.errorCode(), open));
                }
            }
        }
        return CompletableFuture.allOf(errors.toArray(CompletableFuture<?>[]::new));
    }

    /** A passing error fails the try, so that there is another. Any other is the partition's result. */
    private static CompletableFuture<Void> onError(
            TopicPartition id, ErrorCode error, Map<TopicPartition, CompletableFuture<Long>> open) {
        if (error.isRetriable()) {
            return CompletableFuture.failedFuture(Errors.of(error, id));
        }
        requireNonNull(open.get(id)).completeExceptionally(Errors.of(error, id));
        return CompletableFuture.allOf();
    }
}
