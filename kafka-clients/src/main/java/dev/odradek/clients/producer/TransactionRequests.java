package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.CommitFailedException;
import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ConcurrentTransactionsException;
import dev.odradek.common.errors.GroupAuthorizationException;
import dev.odradek.common.errors.UnsupportedVersionException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AddOffsetsToTxnRequest;
import dev.odradek.protocol.message.AddPartitionsToTxnRequest;
import dev.odradek.protocol.message.AddPartitionsToTxnResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.EndTxnRequest;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.record.RecordBatch;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A transactional producer's requests to its coordinators, and the id and epoch that they carry. Confined to the loop. */
final class TransactionRequests {
    /** Later versions are for brokers. */
    private static final int MAX_ADD_PARTITIONS_VERSION = 3;

    /** Before it, a producer could not raise its epoch without fencing its successor. */
    private static final int FIRST_VERSION_WITH_EPOCH = 3;

    /** What the coordinator knows of the current transaction. */
    private enum Known {
        NOTHING,
        PERHAPS,
        OPEN
    }

    private final ClusterLinks links;
    private final String transactionalId;
    private final int transactionTimeoutMs;
    private final long deliveryTimeoutMs;
    private final CoordinatorLink coordinator;
    private @Nullable CoordinatorLink latestGroup;
    private long producerId = RecordBatch.NO_PRODUCER_ID;
    private int epoch = -1;
    private boolean epochInDoubt;
    private Known known = Known.NOTHING;

    TransactionRequests(ClientSettings settings, DeliveryRules rules, ClusterLinks links) {
        this.links = links;
        this.transactionalId = requireNonNull(rules.transactionalId());
        this.transactionTimeoutMs = settings.get(ProducerKeys.TRANSACTION_TIMEOUT_MS);
        this.deliveryTimeoutMs = rules.timeoutMs();
        this.coordinator = CoordinatorLink.ofTransactions(links, transactionalId);
    }

    long producerId() {
        return producerId;
    }

    int epoch() {
        return epoch;
    }

    void doubtEpoch() {
        epochInDoubt = true;
    }

    /** Only between transactions: the coordinator would take it for a successor's request, and fence this producer. */
    CompletableFuture<Void> replaceDoubtedEpoch() {
        return epochInDoubt && known == Known.NOTHING ? takeNewEpoch() : CompletableFuture.allOf();
    }

    CompletableFuture<Void> takeNewEpoch() {
        InitProducerIdRequest request = new InitProducerIdRequest()
                .transactionalId(transactionalId)
                .transactionTimeoutMs(transactionTimeoutMs)
                .producerId(producerId)
                .producerEpoch(epoch);
        return retry(
                "asking for a producer epoch",
                Deadline.never(),
                () -> coordinator
                        .call(connection -> {
                            if (connection.version(ApiKey.INIT_PRODUCER_ID) < FIRST_VERSION_WITH_EPOCH) {
                                throw new UnsupportedVersionException(
                                        "Transactions need brokers of Kafka 2.5 or later");
                            }
                            return connection.send(request, links.requestTimeoutMs());
                        })
                        .thenAccept(response -> {
                            check(coordinator, response.errorCode());
                            producerId = response.producerId();
                            epoch = response.producerEpoch();
                            epochInDoubt = false;
                        }));
    }

    /** {@code beforeTry} throws to end the tries. */
    CompletableFuture<Void> addPartitions(Set<TopicPartition> partitions, Runnable beforeTry) {
        AddPartitionsToTxnRequest request = new AddPartitionsToTxnRequest()
                .v3AndBelowTransactionalId(transactionalId)
                .v3AndBelowProducerId(producerId)
                .v3AndBelowProducerEpoch(epoch)
                .v3AndBelowTopics(ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) -> new AddPartitionsToTxnRequest.Topic()
                                .name(topic)
                                .partitions(indexes)));
        return add(
                "adding partitions to the transaction",
                beforeTry,
                () -> coordinator
                        .call(connection -> connection.send(
                                request,
                                Math.min(MAX_ADD_PARTITIONS_VERSION, connection.version(ApiKey.ADD_PARTITIONS_TO_TXN)),
                                links.requestTimeoutMs()))
                        .thenAccept(this::checkAdded));
    }

    /** When one partition is refused, the others say only that they were not attempted. */
    private void checkAdded(AddPartitionsToTxnResponse response) {
        response.resultsByTopicV3AndBelow()
                .forEach(topic -> topic.resultsByPartition()
                        .forEach(partition -> Errors.checkAccessTo(topic.name(), partition.partitionErrorCode())));
        response.resultsByTopicV3AndBelow().stream()
                .flatMap(topic -> topic.resultsByPartition().stream())
                .map(partition -> partition.partitionErrorCode())
                .sorted(Comparator.comparing(error -> error == ErrorCode.OPERATION_NOT_ATTEMPTED))
                .forEach(error -> check(coordinator, error));
    }

    CompletableFuture<Void> addOffsets(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member, Runnable beforeTry) {
        AddOffsetsToTxnRequest request = new AddOffsetsToTxnRequest()
                .transactionalId(transactionalId)
                .producerId(producerId)
                .producerEpoch(epoch)
                .groupId(member.groupId());
        return add(
                        "adding a group to the transaction",
                        beforeTry,
                        () -> coordinator
                                .send(request, links.requestTimeoutMs())
                                .thenAccept(response -> {
                                    if (response.errorCode() == ErrorCode.GROUP_AUTHORIZATION_FAILED) {
                                        throw GroupAuthorizationException.forGroupId(member.groupId());
                                    }
                                    check(coordinator, response.errorCode());
                                }))
                .thenCompose(added -> add("committing offsets", beforeTry, () -> commitOffsets(offsets, member)));
    }

    private CompletableFuture<Void> commitOffsets(
            Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
        if (latestGroup == null || !latestGroup.key().equals(member.groupId())) {
            latestGroup = new CoordinatorLink(links, member.groupId());
        }
        CoordinatorLink group = latestGroup;
        TxnOffsetCommitRequest request = new TxnOffsetCommitRequest()
                .transactionalId(transactionalId)
                .producerId(producerId)
                .producerEpoch(epoch)
                .groupId(member.groupId())
                .generationId(member.generationId())
                .memberId(member.memberId())
                .groupInstanceId(member.groupInstanceId().orElse(null))
                .topics(ByTopic.group(
                        offsets.keySet(),
                        partition -> entry(partition, requireNonNull(offsets.get(partition))),
                        (topic, entries) ->
                                new TxnOffsetCommitRequest.Topic().name(topic).partitions(entries)));
        return group.send(request, links.requestTimeoutMs())
                .thenAccept(response -> response.topics()
                        .forEach(topic -> topic.partitions().forEach(answer -> {
                            Errors.checkAccessTo(topic.name(), answer.errorCode());
                            check(group, answer.errorCode());
                        })));
    }

    private static TxnOffsetCommitRequest.Partition entry(TopicPartition partition, OffsetAndMetadata offset) {
        return new TxnOffsetCommitRequest.Partition()
                .partitionIndex(partition.partition())
                .committedOffset(offset.offset())
                .committedLeaderEpoch(offset.leaderEpoch().orElse(-1))
                .committedMetadata(offset.metadata());
    }

    CompletableFuture<Void> end(boolean commit) {
        if (known == Known.NOTHING) {
            return CompletableFuture.allOf();
        }
        EndTxnRequest request = new EndTxnRequest()
                .transactionalId(transactionalId)
                .producerId(producerId)
                .producerEpoch(epoch)
                .committed(commit);
        return retry(
                "ending the transaction",
                Deadline.never(),
                () -> coordinator.send(request, links.requestTimeoutMs()).thenAccept(response -> {
                    if (commit || !isNothingToAbort(response.errorCode())) {
                        check(coordinator, response.errorCode());
                    } else {
                        doubtEpoch();
                    }
                    known = Known.NOTHING;
                }));
    }

    /** The coordinator has forgotten an idle producer, or never heard of the transaction. */
    private boolean isNothingToAbort(ErrorCode answer) {
        return answer == ErrorCode.INVALID_PRODUCER_ID_MAPPING
                || (answer == ErrorCode.INVALID_TXN_STATE && known == Known.PERHAPS);
    }

    private CompletableFuture<Void> add(String doing, Runnable beforeTry, Supplier<CompletableFuture<Void>> attempt) {
        return retry(doing, Deadline.after(deliveryTimeoutMs), () -> {
                    beforeTry.run();
                    if (known == Known.NOTHING) {
                        known = Known.PERHAPS;
                    }
                    return attempt.get();
                })
                .thenRun(() -> known = Known.OPEN);
    }

    private CompletableFuture<Void> retry(String doing, Deadline deadline, Supplier<CompletableFuture<Void>> attempt) {
        return links.loop()
                .retry(doing, deadline, () -> attempt.get().whenComplete((ignored, failure) -> noteDoubt(failure)))
                .whenComplete((ignored, failure) -> noteDoubt(failure));
    }

    /** A coordinator that is still ending the last transaction has taken the request off the wire and done nothing. */
    private void noteDoubt(@Nullable Throwable failure) {
        if (failure != null && !(Errors.from(failure) instanceof ConcurrentTransactionsException)) {
            doubtEpoch();
        }
    }

    private void check(CoordinatorLink from, ErrorCode error) {
        switch (error) {
            case INVALID_PRODUCER_EPOCH -> coordinator.check(ErrorCode.PRODUCER_FENCED);
            case UNKNOWN_MEMBER_ID, ILLEGAL_GENERATION ->
                throw new CommitFailedException("Cannot send offsets: group '" + from.key()
                        + "' has rebalanced since the consumer read these records. Abort the transaction");
            default -> from.check(error);
        }
    }
}
