package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DELETE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DeleteGroupsRequest;
import dev.odradek.protocol.message.DeleteGroupsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.EachEntry;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Deletes groups that have no members, and answers once the tombstones are replicated. */
final class DeleteGroupsHandler implements ApiHandler<DeleteGroupsRequest, DeleteGroupsResponse> {
    private final GroupCoordinator groups;

    DeleteGroupsHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DELETE_GROUPS;
    }

    @Override
    public Permission permission(DeleteGroupsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DeleteGroupsResponse> handle(DeleteGroupsRequest request, RequestContext context) {
        return EachEntry.answer(
                        request.groupsNames().stream().distinct().toList(),
                        groupId -> {
                            context.access().require(DELETE, ResourceType.GROUP, groupId);
                            return groups.delete(groupId).thenApply(error -> result(groupId, error));
                        },
                        DeleteGroupsHandler::result)
                .thenApply(results -> new DeleteGroupsResponse().results(results));
    }

    @Override
    public DeleteGroupsResponse refuse(DeleteGroupsRequest request, ErrorCode error, int version) {
        return new DeleteGroupsResponse()
                .results(request.groupsNames().stream()
                        .map(groupId -> result(groupId, error))
                        .toList());
    }

    private static DeleteGroupsResponse.Group result(String groupId, ErrorCode error) {
        return new DeleteGroupsResponse.Group().groupId(groupId).errorCode(error);
    }
}
