package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FetchRequest;
import dev.odradek.protocol.message.FetchResponse;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.fetch.Fetches;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Reads for consumers and followers. */
record FetchHandler(Fetches fetches, MetadataCache metadata) implements ApiHandler<FetchRequest, FetchResponse> {
    private static final int FIRST_VERSION_WITH_TOP_LEVEL_ERROR = 7;

    @Override
    public ApiKey api() {
        return ApiKey.FETCH;
    }

    @Override
    public Permission permission(FetchRequest request, int version) {
        return Fetches.isFromFollower(request) ? FetchHandler::demandOfFollower : Permission.BY_ENTRY;
    }

    @Override
    public boolean claimsBroker(FetchRequest request, RequestContext context) {
        return Fetches.isFromFollower(request);
    }

    private static void demandOfFollower(Access access) {
        if (!access.check(CLUSTER_ACTION, ResourceType.CLUSTER, Access.CLUSTER)) {
            throw new RefusedException(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
        }
    }

    @Override
    public CompletableFuture<FetchResponse> handle(FetchRequest request, RequestContext context) {
        return fetches.fetch(request, context)
                .thenApply(response ->
                        LeaderHints.addTo(response, metadata.view(), context.listener(), context.version()));
    }

    @Override
    public FetchResponse refuse(FetchRequest request, ErrorCode error, int version) {
        boolean ofEachPartition =
                version < FIRST_VERSION_WITH_TOP_LEVEL_ERROR || error == ErrorCode.TOPIC_AUTHORIZATION_FAILED;
        FetchResponse response = new FetchResponse().errorCode(ofEachPartition ? ErrorCode.NONE : error);
        if (ofEachPartition) {
            for (FetchRequest.Topic topic : request.topics()) {
                FetchResponse.Topic refused =
                        new FetchResponse.Topic().topic(topic.topic()).topicId(topic.topicId());
                for (FetchRequest.Partition asked : topic.partitions()) {
                    refused.partitions()
                            .add(new FetchResponse.Partition()
                                    .partitionIndex(asked.partition())
                                    .errorCode(error)
                                    .highWatermark(-1));
                }
                response.responses().add(refused);
            }
        }
        return response;
    }
}
