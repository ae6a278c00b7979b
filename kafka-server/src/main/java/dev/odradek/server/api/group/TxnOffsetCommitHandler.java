package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.protocol.message.TxnOffsetCommitResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.TransactionCheck;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Writes offsets into a producer's open transaction, and answers once they are replicated. */
final class TxnOffsetCommitHandler implements ApiHandler<TxnOffsetCommitRequest, TxnOffsetCommitResponse> {
    private static final int FIRST_VERSION_TO_RETRY_A_LOAD = 2;
    private static final int FIRST_VERSION_WITH_ABORTABLE = 4;

    private final GroupCoordinator groups;
    private final OffsetCheck offsets;
    private final TransactionCheck transactions;

    TxnOffsetCommitHandler(GroupCoordinator groups, OffsetCheck offsets, TransactionCheck transactions) {
        this.groups = groups;
        this.offsets = offsets;
        this.transactions = transactions;
    }

    @Override
    public ApiKey api() {
        return ApiKey.TXN_OFFSET_COMMIT;
    }

    @Override
    public Permission permission(TxnOffsetCommitRequest request, int version) {
        return Permission.toTransact(request.transactionalId()).and(Permission.onGroup(READ, request.groupId()));
    }

    @Override
    public CompletableFuture<TxnOffsetCommitResponse> handle(TxnOffsetCommitRequest request, RequestContext context) {
        long nowMs = System.currentTimeMillis();
        Map<TopicPartition, OffsetCommitValue> values = new LinkedHashMap<>();
        TxnOffsetCommitResponse response = respond(
                request, (id, partition) -> offsets.admit(context.access(), id, toValue(partition, nowMs), values));
        return groups.commitInTransaction(request, values, transactions).thenApply(outcome -> {
            response.topics().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .filter(partition -> partition.errorCode() == ErrorCode.NONE)
                    .forEach(partition -> partition.errorCode(forVersion(outcome, context.version())));
            return response;
        });
    }

    @Override
    public TxnOffsetCommitResponse refuse(TxnOffsetCommitRequest request, ErrorCode error, int version) {
        return respond(request, (id, partition) -> forVersion(error, version));
    }

    /** A producer gives up for good on an error that its version does not expect. */
    private static ErrorCode forVersion(ErrorCode error, int version) {
        return switch (error) {
            case COORDINATOR_LOAD_IN_PROGRESS ->
                version < FIRST_VERSION_TO_RETRY_A_LOAD ? ErrorCode.COORDINATOR_NOT_AVAILABLE : error;
            case INVALID_TXN_STATE, TRANSACTION_ABORTABLE ->
                version < FIRST_VERSION_WITH_ABORTABLE ? ErrorCode.INVALID_TXN_STATE : ErrorCode.TRANSACTION_ABORTABLE;
            case PRODUCER_FENCED -> ErrorCode.INVALID_PRODUCER_EPOCH;
            default -> error;
        };
    }

    private static OffsetCommitValue toValue(TxnOffsetCommitRequest.Partition partition, long nowMs) {
        return new OffsetCommitValue()
                .offset(partition.committedOffset())
                .leaderEpoch(partition.committedLeaderEpoch())
                .metadata(Objects.requireNonNullElse(partition.committedMetadata(), ""))
                .commitTimestamp(nowMs);
    }

    private static TxnOffsetCommitResponse respond(
            TxnOffsetCommitRequest request,
            BiFunction<TopicPartition, TxnOffsetCommitRequest.Partition, ErrorCode> errorFor) {
        TxnOffsetCommitResponse response = new TxnOffsetCommitResponse();
        for (TxnOffsetCommitRequest.Topic topic : request.topics()) {
            TxnOffsetCommitResponse.Topic answer = new TxnOffsetCommitResponse.Topic().name(topic.name());
            for (TxnOffsetCommitRequest.Partition partition : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), partition.partitionIndex());
                answer.partitions()
                        .add(new TxnOffsetCommitResponse.Partition()
                                .partitionIndex(id.partition())
                                .errorCode(errorFor.apply(id, partition)));
            }
            response.topics().add(answer);
        }
        return response;
    }
}
