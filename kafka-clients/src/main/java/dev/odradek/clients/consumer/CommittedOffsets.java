package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.OffsetLookup;
import dev.odradek.clients.internal.OffsetMessages;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitResponse;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores and reads a group's offsets at its coordinator. Any thread may call it. */
final class CommittedOffsets {
    private static final String READING = "reading committed offsets";

    private final ClusterLinks links;
    private final CoordinatorLink coordinator;
    private final @Nullable String instanceId;

    CommittedOffsets(ClusterLinks links, CoordinatorLink coordinator, @Nullable String instanceId) {
        this.instanceId = instanceId;
        this.links = links;
        this.coordinator = coordinator;
    }

    CompletableFuture<Void> commit(
            Map<TopicPartition, OffsetAndMetadata> offsets, Generation generation, Deadline deadline) {
        OffsetCommitRequest request = request(offsets, generation);
        return links.loop().retry("committing offsets", deadline, () -> send(request, generation));
    }

    /** For a commit that nobody waits for, whose retry could overwrite a later one. */
    CompletableFuture<Void> commitOnce(Map<TopicPartition, OffsetAndMetadata> offsets, Generation generation) {
        OffsetCommitRequest request = request(offsets, generation);
        return CompletableFuture.supplyAsync(
                        () -> send(request, generation), links.loop().eventLoop())
                .thenCompose(Function.identity());
    }

    private OffsetCommitRequest request(Map<TopicPartition, OffsetAndMetadata> offsets, Generation generation) {
        return OffsetMessages.commit(coordinator.key(), offsets)
                .generationIdOrMemberEpoch(generation.id)
                .memberId(generation.memberId)
                .groupInstanceId(generation.id < 0 ? null : instanceId);
    }

    private CompletableFuture<Void> send(OffsetCommitRequest request, Generation generation) {
        return coordinator.send(request, links.requestTimeoutMs()).thenAccept(response -> {
            for (OffsetCommitResponse.Topic topic : response.topics()) {
                topic.partitions().forEach(answer -> check(topic.name(), answer, generation));
            }
        });
    }

    private void check(String topic, OffsetCommitResponse.Partition answer, Generation generation) {
        ErrorCode error = answer.errorCode();
        if (error == ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) {
            // Retrying for a deleted topic would hold up the whole group's rebalance.
            throw new ApiException("Cannot commit for " + new TopicPartition(topic, answer.partitionIndex())
                    + ": no such topic or partition");
        }
        if (generation.endsWith(error) && error != ErrorCode.REBALANCE_IN_PROGRESS) {
            throw notAMember();
        }
        Errors.checkAccessTo(topic, error);
        coordinator.check(error);
    }

    CommitFailedException notAMember() {
        return new CommitFailedException(
                "Cannot commit: this consumer is not a member of group '" + coordinator.key()
                        + "', which has gone on without it. If polls are further apart than max.poll.interval.ms, raise that or lower max.poll.records");
    }

    /** Partitions without an offset are left out. */
    CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> fetch(Set<TopicPartition> partitions, Deadline deadline) {
        Set<TopicPartition> asked = Set.copyOf(partitions);
        return links.loop().retry(READING, deadline, () -> ask(asked));
    }

    /** Tries for as long as a result is open. A partition without an offset gets -1. */
    Map<TopicPartition, CompletableFuture<OffsetLookup.Found>> fetchEach(Collection<TopicPartition> partitions) {
        return links.loop()
                .retryEach(
                        READING,
                        Deadline.never(),
                        partitions,
                        open -> ask(open.keySet())
                                .thenAccept(found -> open.forEach(
                                        (partition, result) -> result.complete(asFound(found.get(partition))))));
    }

    private static OffsetLookup.Found asFound(@Nullable OffsetAndMetadata committed) {
        return committed == null
                ? new OffsetLookup.Found(-1, -1, Optional.empty())
                : new OffsetLookup.Found(committed.offset(), -1, committed.leaderEpoch());
    }

    private CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> ask(Set<TopicPartition> partitions) {
        return OffsetMessages.fetch(coordinator, partitions, true, links.requestTimeoutMs());
    }
}
