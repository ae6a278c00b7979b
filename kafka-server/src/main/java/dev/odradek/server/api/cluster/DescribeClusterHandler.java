package dev.odradek.server.api.cluster;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeClusterRequest;
import dev.odradek.protocol.message.DescribeClusterResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.AuthorizedOperations;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Shows the cluster id, the controller and the live brokers. */
final class DescribeClusterHandler implements ApiHandler<DescribeClusterRequest, DescribeClusterResponse> {
    private static final int BROKER_ENDPOINTS = 1;

    private final String clusterId;
    private final MetadataCache metadata;

    DescribeClusterHandler(String clusterId, MetadataCache metadata) {
        this.clusterId = clusterId;
        this.metadata = metadata;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_CLUSTER;
    }

    @Override
    public Permission permission(DescribeClusterRequest request, int version) {
        return Permission.NONE;
    }

    @Override
    public CompletableFuture<DescribeClusterResponse> handle(DescribeClusterRequest request, RequestContext context) {
        if (request.endpointType() != BROKER_ENDPOINTS) {
            return CompletableFuture.completedFuture(refuse(request, ErrorCode.INVALID_REQUEST, context.version())
                    .errorMessage("This cluster has only brokers to describe. Use --bootstrap-server."));
        }
        return ClientView.of(metadata, context.listener()).thenApply(view -> {
            DescribeClusterResponse response = new DescribeClusterResponse()
                    .clusterId(clusterId)
                    .controllerId(view.controllerId())
                    .brokers(view.brokers((broker, address) -> new DescribeClusterResponse.Broker()
                            .brokerId(broker.id())
                            .host(address.host())
                            .port(address.port())
                            .rack(broker.rack())));
            return request.includeClusterAuthorizedOperations()
                    ? response.clusterAuthorizedOperations(AuthorizedOperations.onCluster(context.access()))
                    : response;
        });
    }

    @Override
    public DescribeClusterResponse refuse(DescribeClusterRequest request, ErrorCode error, int version) {
        return new DescribeClusterResponse().errorCode(error);
    }
}
