package dev.odradek.clients.internal;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.message.ListOffsetsRequest;
import dev.odradek.protocol.message.ListOffsetsResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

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
        LeaderCall<Found> call = new LeaderCall<>(links, createMissing) {
            @Override
            protected CompletableFuture<Void> ask(
                    Node leader, List<TopicPartition> asked, ClusterLayout layout, Answers<Found> answers) {
                return links.send(leader, request(asked, layout, timestamps))
                        .thenAccept(response -> read(response, answers));
            }
        };
        return call.start("looking up offsets", timestamps.keySet(), deadline);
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

    private static void read(ListOffsetsResponse response, LeaderCall.Answers<Found> answers) {
        for (ListOffsetsResponse.Topic topic : response.topics()) {
            for (ListOffsetsResponse.Partition answer : topic.partitions()) {
                Optional<Integer> epoch = Optional.of(answer.leaderEpoch()).filter(known -> known >= 0);
                answers.take(
                        topic.name(),
                        answer.partitionIndex(),
                        answer.errorCode(),
                        new Found(answer.offset(), answer.timestamp(), epoch));
            }
        }
    }
}
