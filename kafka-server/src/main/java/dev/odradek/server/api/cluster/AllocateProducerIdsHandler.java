package dev.odradek.server.api.cluster;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AllocateProducerIdsRequest;
import dev.odradek.protocol.message.AllocateProducerIdsResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.BrokerApiHandler;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.ControllerState;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** A broker asks the controller for a block of producer ids. */
final class AllocateProducerIdsHandler
        implements BrokerApiHandler<AllocateProducerIdsRequest, AllocateProducerIdsResponse> {
    private final Controller controller;

    AllocateProducerIdsHandler(Controller controller) {
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.ALLOCATE_PRODUCER_IDS;
    }

    @Override
    public CompletableFuture<AllocateProducerIdsResponse> handle(
            AllocateProducerIdsRequest request, RequestContext context) {
        return controller
                .allocateProducerIds(request.brokerId(), request.brokerEpoch())
                .thenApply(first -> new AllocateProducerIdsResponse()
                        .producerIdStart(first)
                        .producerIdLen(ControllerState.PRODUCER_IDS_PER_BLOCK));
    }

    @Override
    public AllocateProducerIdsResponse refuse(AllocateProducerIdsRequest request, ErrorCode error, int version) {
        return new AllocateProducerIdsResponse().errorCode(error);
    }
}
