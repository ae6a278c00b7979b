package dev.odradek.server.api.transaction;

import static dev.odradek.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static dev.odradek.common.acl.AclOperation.WRITE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.InitProducerIdResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.ProducerIds;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.transaction.Producer;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.concurrent.CompletableFuture;

/** Gives an idempotent producer a new id, also when it has one already, and a transactional one its id's next epoch. */
final class InitProducerIdHandler implements ApiHandler<InitProducerIdRequest, InitProducerIdResponse> {
    private final ProducerIds producerIds;
    private final TransactionCoordinator transactions;

    InitProducerIdHandler(ProducerIds producerIds, TransactionCoordinator transactions) {
        this.producerIds = producerIds;
        this.transactions = transactions;
    }

    @Override
    public ApiKey api() {
        return ApiKey.INIT_PRODUCER_ID;
    }

    @Override
    public Permission permission(InitProducerIdRequest request, int version) {
        String transactionalId = request.transactionalId();
        if (transactionalId != null) {
            return Permission.toTransact(transactionalId);
        }
        return access -> {
            if (!access.allowsSome(WRITE, ResourceType.TOPIC)) {
                Permission.onCluster(IDEMPOTENT_WRITE).demandOf(access);
            }
        };
    }

    @Override
    public CompletableFuture<InitProducerIdResponse> handle(InitProducerIdRequest request, RequestContext context) {
        String transactionalId = request.transactionalId();
        if (transactionalId == null) {
            return producerIds.next().thenApply(id -> new InitProducerIdResponse().producerId(id));
        }
        if ((request.producerId() == -1) != (request.producerEpoch() == -1)) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST);
        }
        Producer sender = new Producer(request.producerId(), request.producerEpoch());
        return transactions
                .init(transactionalId, sender, request.transactionTimeoutMs())
                .thenApply(holder ->
                        new InitProducerIdResponse().producerId(holder.id()).producerEpoch(holder.epoch()));
    }

    @Override
    public InitProducerIdResponse refuse(InitProducerIdRequest request, ErrorCode error, int version) {
        return new InitProducerIdResponse()
                .errorCode(Fencing.errorFor(error, api(), version))
                .producerEpoch(-1);
    }
}
