package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ListPartitionReassignmentsRequest;
import dev.odradek.protocol.message.ListPartitionReassignmentsRequest.Topic;
import dev.odradek.protocol.message.ListPartitionReassignmentsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lists the moves under way, and with them all that the controller waits for. */
record ListPartitionReassignmentsHandler(Controller controller)
        implements ApiHandler<ListPartitionReassignmentsRequest, ListPartitionReassignmentsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.LIST_PARTITION_REASSIGNMENTS;
    }

    @Override
    public Permission permission(ListPartitionReassignmentsRequest request, int version) {
        return Permission.onCluster(DESCRIBE);
    }

    @Override
    public CompletableFuture<ListPartitionReassignmentsResponse> handle(
            ListPartitionReassignmentsRequest request, RequestContext context) {
        List<Topic> topics = request.topics();
        return controller.listMoves(
                topics == null ? null : ByTopic.flatten(topics, Topic::name, Topic::partitionIndexes));
    }

    @Override
    public ListPartitionReassignmentsResponse refuse(
            ListPartitionReassignmentsRequest request, ErrorCode error, int version) {
        return new ListPartitionReassignmentsResponse().errorCode(error).errorMessage(null);
    }
}
