package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.protocol.message.InitProducerIdResponse;
import dev.odradek.server.controller.ProducerIds;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Gives an idempotent producer a new id, also when it has one already. Transactions are not supported. */
final class InitProducerIdHandler implements ApiHandler<InitProducerIdRequest, InitProducerIdResponse> {
    private final ProducerIds producerIds;

    InitProducerIdHandler(ProducerIds producerIds) {
        this.producerIds = producerIds;
    }

    @Override
    public ApiKey api() {
        return ApiKey.INIT_PRODUCER_ID;
    }

    @Override
    public CompletableFuture<InitProducerIdResponse> handle(InitProducerIdRequest request, RequestContext context) {
        if (request.transactionalId() != null) {
            throw new RefusedException(ErrorCode.UNSUPPORTED_VERSION, "Transactions are not supported.");
        }
        return producerIds.next().thenApply(id -> new InitProducerIdResponse().producerId(id));
    }

    @Override
    public InitProducerIdResponse refuse(InitProducerIdRequest request, ErrorCode error, int version) {
        return new InitProducerIdResponse().errorCode(error).producerEpoch(-1);
    }
}
