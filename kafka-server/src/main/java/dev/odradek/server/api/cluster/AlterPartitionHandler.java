package dev.odradek.server.api.cluster;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterPartitionRequest;
import dev.odradek.protocol.message.AlterPartitionResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.BrokerApiHandler;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** A leader proposes ISR changes to the controller. */
final class AlterPartitionHandler implements BrokerApiHandler<AlterPartitionRequest, AlterPartitionResponse> {
    private final Controller controller;

    AlterPartitionHandler(Controller controller) {
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.ALTER_PARTITION;
    }

    @Override
    public CompletableFuture<AlterPartitionResponse> handle(AlterPartitionRequest request, RequestContext context) {
        return controller.alterPartition(request, context.version());
    }

    @Override
    public AlterPartitionResponse refuse(AlterPartitionRequest request, ErrorCode error, int version) {
        return new AlterPartitionResponse().errorCode(error);
    }
}
