package dev.odradek.clients.internal;

import static java.util.Objects.requireNonNull;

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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Asks the leaders where their partitions begin, end or reach a time. Any thread may call it. */
public final class OffsetLookup {
    /** The ends of a log, with the timestamps that stand for them in a request. */
    public enum End {
        BEGINNING(-2),
        LATEST(-1);

        private final long timestamp;

        End(long timestamp) {
            this.timestamp = timestamp;
        }
    }

    /** The offset is -1 if no record is that late. */
    public record Found(long offset, long timestamp, Optional<Integer> leaderEpoch) {}

    private static final int CONSUMER_REPLICA_ID = -1;

    private final ClusterLinks links;
    private final int isolationLevel;
    private final boolean createMissing;

    public OffsetLookup(ClusterLinks links, int isolationLevel, boolean createMissing) {
        this.links = links;
        this.isolationLevel = isolationLevel;
        this.createMissing = createMissing;
    }

    /** A result for each partition, so that one without a leader holds up no other. */
    public Map<TopicPartition, CompletableFuture<Long>> find(
            Collection<TopicPartition> partitions, End end, Deadline deadline) {
        Map<TopicPartition, CompletableFuture<Long>> offsets = new HashMap<>();
        findEnds(partitions, end, deadline).forEach((partition, found) -> {
            CompletableFuture<Long> offset = found.thenApply(Found::offset);
            // A caller that cancels its result ends the tries for that partition.
            offset.whenComplete((value, failure) -> found.cancel(false));
            offsets.put(partition, offset);
        });
        return offsets;
    }

    public Map<TopicPartition, CompletableFuture<Found>> findEnds(
            Collection<TopicPartition> partitions, End end, Deadline deadline) {
        Map<TopicPartition, Long> timestamps = new HashMap<>();
        partitions.forEach(partition -> timestamps.put(partition, end.timestamp));
        return findAt(timestamps, deadline);
    }

    /** The first record of each partition at or after its timestamp. The map must not change meanwhile. */
    public Map<TopicPartition, CompletableFuture<Found>> findAt(
            Map<TopicPartition, Long> timestamps, Deadline deadline) {
        return links.loop().retryEach("looking up offsets", deadline, timestamps.keySet(), open -> {
            Set<String> topics =
                    open.keySet().stream().map(TopicPartition::topic).collect(Collectors.toSet());
            return links.lookUp(topics, createMissing)
                    .thenCompose(layout -> askLeaders(layout, open, timestamps))
                    .whenComplete((ignored, failure) -> {
                        if (failure != null) {
                            links.preferAnotherBroker();
                        }
                    });
        });
    }

    private CompletableFuture<Void> askLeaders(
            ClusterLayout layout,
            Map<TopicPartition, CompletableFuture<Found>> open,
            Map<TopicPartition, Long> timestamps) {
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
        byLeader.forEach((leader, asked) -> tries.add(links.send(leader, request(asked, layout, timestamps))
                .thenCompose(response -> settle(response, open))));
        return CompletableFuture.allOf(tries.toArray(CompletableFuture<?>[]::new));
    }

    private ListOffsetsRequest request(
            List<TopicPartition> asked, ClusterLayout layout, Map<TopicPartition, Long> timestamps) {
        return new ListOffsetsRequest()
                .replicaId(CONSUMER_REPLICA_ID)
                .isolationLevel(isolationLevel)
                .topics(ByTopic.group(
                        asked,
                        partition -> new ListOffsetsRequest.Partition()
                                .partitionIndex(partition.partition())
                                .currentLeaderEpoch(requireNonNull(layout.partition(partition))
                                        .leaderEpoch())
                                .timestamp(requireNonNull(timestamps.get(partition))),
                        (topic, partitions) ->
                                new ListOffsetsRequest.Topic().name(topic).partitions(partitions)));
    }

    private static CompletableFuture<Void> settle(
            ListOffsetsResponse response, Map<TopicPartition, CompletableFuture<Found>> open) {
        List<CompletableFuture<?>> errors = new ArrayList<>();
        for (ListOffsetsResponse.Topic topic : response.topics()) {
            for (ListOffsetsResponse.Partition answer : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), answer.partitionIndex());
                if (answer.errorCode() == ErrorCode.NONE) {
                    requireNonNull(open.get(id))
                            .complete(new Found(
                                    answer.offset(),
                                    answer.timestamp(),
                                    Optional.of(answer.leaderEpoch()).filter(epoch -> epoch >= 0)));
                } else {
                    errors.add(onError(id, answer.errorCode(), open));
                }
            }
        }
        return CompletableFuture.allOf(errors.toArray(CompletableFuture<?>[]::new));
    }

    /** A passing error fails the try, so that there is another. Any other is the partition's result. */
    private static CompletableFuture<Void> onError(
            TopicPartition id, ErrorCode error, Map<TopicPartition, CompletableFuture<Found>> open) {
        if (error.isRetriable()) {
            return CompletableFuture.failedFuture(Errors.of(error, id));
        }
        requireNonNull(open.get(id)).completeExceptionally(Errors.of(error, id));
        return CompletableFuture.allOf();
    }
}
