package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.ALTER;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.UpdateFeaturesRequest;
import dev.odradek.protocol.message.UpdateFeaturesResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Refuses every update, as Apache Kafka does in ZooKeeper mode: all of its versioned features belong to KRaft. */
record UpdateFeaturesHandler(BooleanSupplier isController)
        implements ApiHandler<UpdateFeaturesRequest, UpdateFeaturesResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.UPDATE_FEATURES;
    }

    @Override
    public Permission permission(UpdateFeaturesRequest request, int version) {
        return Permission.onCluster(ALTER);
    }

    @Override
    public CompletableFuture<UpdateFeaturesResponse> handle(UpdateFeaturesRequest request, RequestContext context) {
        if (!isController.getAsBoolean()) {
            return CompletableFuture.completedFuture(refuse(request, ErrorCode.NOT_CONTROLLER, context.version()));
        }
        return CompletableFuture.completedFuture(new UpdateFeaturesResponse()
                .errorMessage(null)
                .results(request.featureUpdates().stream()
                        .map(update -> new UpdateFeaturesResponse.Feature()
                                .feature(update.feature())
                                .errorCode(ErrorCode.INVALID_REQUEST)
                                .errorMessage("The feature '" + update.feature()
                                        + "' is not supported: a cluster in ZooKeeper mode has none."))
                        .toList()));
    }

    @Override
    public UpdateFeaturesResponse refuse(UpdateFeaturesRequest request, ErrorCode error, int version) {
        return new UpdateFeaturesResponse().errorCode(error).errorMessage(null);
    }
}
