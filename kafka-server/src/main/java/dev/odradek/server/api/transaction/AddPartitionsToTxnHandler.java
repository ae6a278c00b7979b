package dev.odradek.server.api.transaction;

import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;
import static dev.odradek.common.acl.AclOperation.WRITE;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AddPartitionsToTxnRequest;
import dev.odradek.protocol.message.AddPartitionsToTxnResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.EachEntry;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.Producer;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds partitions to a transaction, all or none. From version 4 brokers ask, about many, and mostly just to verify. */
final class AddPartitionsToTxnHandler implements ApiHandler<AddPartitionsToTxnRequest, AddPartitionsToTxnResponse> {
    private static final int FIRST_BATCHED_VERSION = 4;

    private final TransactionCoordinator transactions;
    private final MetadataCache metadata;

    AddPartitionsToTxnHandler(TransactionCoordinator transactions, MetadataCache metadata) {
        this.transactions = transactions;
        this.metadata = metadata;
    }

    @Override
    public ApiKey api() {
        return ApiKey.ADD_PARTITIONS_TO_TXN;
    }

    @Override
    public Permission permission(AddPartitionsToTxnRequest request, int version) {
        return version >= FIRST_BATCHED_VERSION
                ? Permission.onCluster(CLUSTER_ACTION)
                : Permission.toTransact(request.v3AndBelowTransactionalId());
    }

    @Override
    public boolean claimsBroker(AddPartitionsToTxnRequest request, RequestContext context) {
        return context.version() >= FIRST_BATCHED_VERSION;
    }

    @Override
    public CompletableFuture<AddPartitionsToTxnResponse> handle(
            AddPartitionsToTxnRequest request, RequestContext context) {
        int version = context.version();
        return EachEntry.answer(
                        entriesOf(request, version),
                        entry -> decide(entry, context).thenApply(errors -> result(entry, errors, version)),
                        (entry, error) -> result(entry, partition -> error, version))
                .thenApply(results -> respond(results, version));
    }

    @Override
    public AddPartitionsToTxnResponse refuse(AddPartitionsToTxnRequest request, ErrorCode error, int version) {
        if (error == ErrorCode.CLUSTER_AUTHORIZATION_FAILED) {
            return new AddPartitionsToTxnResponse().errorCode(error);
        }
        List<AddPartitionsToTxnResponse.Transaction> results = entriesOf(request, version).stream()
                .map(entry -> result(entry, partition -> error, version))
                .toList();
        return respond(results, version);
    }

    private CompletableFuture<Function<TopicPartition, ErrorCode>> decide(
            AddPartitionsToTxnRequest.Transaction entry, RequestContext context) {
        Producer sender = new Producer(entry.producerId(), entry.producerEpoch());
        Set<TopicPartition> partitions = new HashSet<>();
        for (AddPartitionsToTxnRequest.Topic topic : entry.topics()) {
            topic.partitions().forEach(index -> partitions.add(new TopicPartition(topic.name(), index)));
        }
        if (entry.verifyOnly()) {
            return transactions
                    .verify(entry.transactionalId(), sender, partitions)
                    .thenApply(errors -> partition -> Objects.requireNonNull(errors.get(partition)));
        }
        ClusterView view = metadata.view();
        Map<TopicPartition, ErrorCode> objections = new HashMap<>();
        partitions.forEach(id -> objections.computeIfAbsent(id, same -> objectionTo(id, view, context)));
        if (!objections.isEmpty()) {
            return CompletableFuture.completedFuture(
                    partition -> objections.getOrDefault(partition, ErrorCode.OPERATION_NOT_ATTEMPTED));
        }
        return transactions.add(entry.transactionalId(), sender, partitions).thenApply(error -> partition -> error);
    }

    private static @Nullable ErrorCode objectionTo(TopicPartition partition, ClusterView view, RequestContext context) {
        if (!context.isFromBroker() && !context.access().check(WRITE, ResourceType.TOPIC, partition.topic())) {
            return ErrorCode.TOPIC_AUTHORIZATION_FAILED;
        }
        if (partition.topic().equals(TopicNames.TRANSACTION_STATE)) {
            return ErrorCode.INVALID_TOPIC_EXCEPTION;
        }
        return view.partition(partition) == null ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : null;
    }

    private static List<AddPartitionsToTxnRequest.Transaction> entriesOf(
            AddPartitionsToTxnRequest request, int version) {
        return version >= FIRST_BATCHED_VERSION
                ? request.transactions()
                : List.of(new AddPartitionsToTxnRequest.Transaction()
                        .transactionalId(request.v3AndBelowTransactionalId())
                        .producerId(request.v3AndBelowProducerId())
                        .producerEpoch(request.v3AndBelowProducerEpoch())
                        .topics(request.v3AndBelowTopics()));
    }

    private AddPartitionsToTxnResponse.Transaction result(
            AddPartitionsToTxnRequest.Transaction entry, Function<TopicPartition, ErrorCode> errors, int version) {
        List<AddPartitionsToTxnResponse.Topic> topics = new ArrayList<>();
        for (AddPartitionsToTxnRequest.Topic topic : entry.topics()) {
            List<AddPartitionsToTxnResponse.Partition> partitions = new ArrayList<>();
            for (int index : topic.partitions()) {
                ErrorCode error = errors.apply(new TopicPartition(topic.name(), index));
                partitions.add(new AddPartitionsToTxnResponse.Partition()
                        .partitionIndex(index)
                        .partitionErrorCode(Fencing.errorFor(error, api(), version)));
            }
            topics.add(new AddPartitionsToTxnResponse.Topic().name(topic.name()).resultsByPartition(partitions));
        }
        return new AddPartitionsToTxnResponse.Transaction()
                .transactionalId(entry.transactionalId())
                .topicResults(topics);
    }

    private static AddPartitionsToTxnResponse respond(
            List<AddPartitionsToTxnResponse.Transaction> results, int version) {
        return version >= FIRST_BATCHED_VERSION
                ? new AddPartitionsToTxnResponse().resultsByTransaction(results)
                : new AddPartitionsToTxnResponse()
                        .resultsByTopicV3AndBelow(results.get(0).topicResults());
    }
}
