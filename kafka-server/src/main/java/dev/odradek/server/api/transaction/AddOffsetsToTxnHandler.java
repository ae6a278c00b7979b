package dev.odradek.server.api.transaction;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.AddOffsetsToTxnRequest;
import dev.odradek.protocol.message.AddOffsetsToTxnResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.coordinator.CoordinatorRuntime;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.Producer;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Adds a group's partition of the offsets topic to a transaction. */
final class AddOffsetsToTxnHandler implements ApiHandler<AddOffsetsToTxnRequest, AddOffsetsToTxnResponse> {
    private final TransactionCoordinator transactions;
    private final MetadataCache metadata;
    private final Consumer<String> createMissingTopic;

    AddOffsetsToTxnHandler(
            TransactionCoordinator transactions, MetadataCache metadata, Consumer<String> createMissingTopic) {
        this.transactions = transactions;
        this.metadata = metadata;
        this.createMissingTopic = createMissingTopic;
    }

    @Override
    public ApiKey api() {
        return ApiKey.ADD_OFFSETS_TO_TXN;
    }

    @Override
    public Permission permission(AddOffsetsToTxnRequest request, int version) {
        return Permission.toTransact(request.transactionalId()).and(Permission.onGroup(READ, request.groupId()));
    }

    @Override
    public CompletableFuture<AddOffsetsToTxnResponse> handle(AddOffsetsToTxnRequest request, RequestContext context) {
        TopicPartition partition =
                CoordinatorRuntime.partitionOf(TopicNames.CONSUMER_OFFSETS, request.groupId(), metadata.view());
        if (partition == null) {
            createMissingTopic.accept(TopicNames.CONSUMER_OFFSETS);
            throw new RefusedException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS);
        }
        Producer sender = new Producer(request.producerId(), request.producerEpoch());
        return transactions
                .add(request.transactionalId(), sender, Set.of(partition))
                .thenApply(error -> refuse(request, error, context.version()));
    }

    @Override
    public AddOffsetsToTxnResponse refuse(AddOffsetsToTxnRequest request, ErrorCode error, int version) {
        return new AddOffsetsToTxnResponse().errorCode(Fencing.errorFor(error, api(), version));
    }
}
