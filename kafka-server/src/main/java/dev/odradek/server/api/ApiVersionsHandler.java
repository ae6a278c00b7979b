package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.ApiVersionsResponse;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Advertises every API that has a handler, from version 0: some clients switch features off without the old ones. */
final class ApiVersionsHandler implements ApiHandler<ApiVersionsRequest, ApiVersionsResponse> {
    /** The version of the features' znode, which never changes: ZooKeeper mode has no features. */
    private static final long FEATURES_EPOCH = 0;

    private final Collection<ApiKey> served;

    ApiVersionsHandler(Collection<ApiKey> served) {
        this.served = served;
    }

    @Override
    public ApiKey api() {
        return ApiKey.API_VERSIONS;
    }

    @Override
    public Permission permission(ApiVersionsRequest request, int version) {
        return Permission.NONE;
    }

    @Override
    public CompletableFuture<ApiVersionsResponse> handle(ApiVersionsRequest request, RequestContext context) {
        return CompletableFuture.completedFuture(listing(served).finalizedFeaturesEpoch(FEATURES_EPOCH));
    }

    @Override
    public ApiVersionsResponse refuse(ApiVersionsRequest request, ErrorCode error, int version) {
        return new ApiVersionsResponse().errorCode(error);
    }

    /** Tells a newer client which version of this API to try next. */
    ApiVersionsResponse unsupportedVersion() {
        return listing(List.of(api())).errorCode(ErrorCode.UNSUPPORTED_VERSION);
    }

    private static ApiVersionsResponse listing(Collection<ApiKey> apis) {
        ApiVersionsResponse response = new ApiVersionsResponse();
        for (ApiKey api : apis) {
            response.apiKeys()
                    .add(new ApiVersionsResponse.ApiVersion().apiKey(api.id()).maxVersion(api.maxVersion()));
        }
        return response;
    }
}
