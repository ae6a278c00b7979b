package dev.odradek.server.api.cluster;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ControlledShutdownRequest;
import dev.odradek.protocol.message.ControlledShutdownResponse;
import dev.odradek.server.api.BrokerApiHandler;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** A stopping broker asks the controller to move its leaderships. */
final class ControlledShutdownHandler
        implements BrokerApiHandler<ControlledShutdownRequest, ControlledShutdownResponse> {
    private final Controller controller;

    ControlledShutdownHandler(Controller controller) {
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.CONTROLLED_SHUTDOWN;
    }

    @Override
    public CompletableFuture<ControlledShutdownResponse> handle(
            ControlledShutdownRequest request, RequestContext context) {
        return controller
                .shutDown(request.brokerId(), request.brokerEpoch())
                .thenApply(remaining -> new ControlledShutdownResponse()
                        .remainingPartitions(remaining.stream()
                                .map(partition -> new ControlledShutdownResponse.Partition()
                                        .topicName(partition.topic())
                                        .partitionIndex(partition.partition()))
                                .toList()));
    }

    @Override
    public ControlledShutdownResponse refuse(ControlledShutdownRequest request, ErrorCode error, int version) {
        return new ControlledShutdownResponse().errorCode(error);
    }
}
