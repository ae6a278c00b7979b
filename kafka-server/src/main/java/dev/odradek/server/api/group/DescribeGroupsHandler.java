package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.AuthorizedOperations;
import dev.odradek.server.api.EachEntry;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Shows the state and members of groups. One that does not exist is Dead, which is not an error. */
final class DescribeGroupsHandler implements ApiHandler<DescribeGroupsRequest, DescribeGroupsResponse> {
    private final GroupCoordinator groups;

    DescribeGroupsHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_GROUPS;
    }

    @Override
    public Permission permission(DescribeGroupsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DescribeGroupsResponse> handle(DescribeGroupsRequest request, RequestContext context) {
        // Each group once, or a small request could ask for a large group's members many times over.
        List<String> groupIds = request.groups().stream().distinct().toList();
        return EachEntry.answer(
                        groupIds,
                        id -> describe(id, request.includeAuthorizedOperations(), context.access()),
                        DescribeGroupsHandler::refusal)
                .thenApply(new DescribeGroupsResponse()::groups);
    }

    private CompletableFuture<DescribeGroupsResponse.Group> describe(String id, boolean withOperations, Access access) {
        access.require(DESCRIBE, ResourceType.GROUP, id);
        return groups.describe(id)
                .thenApply(group ->
                        withOperations ? group.authorizedOperations(AuthorizedOperations.onGroup(access, id)) : group);
    }

    @Override
    public DescribeGroupsResponse refuse(DescribeGroupsRequest request, ErrorCode error, int version) {
        return new DescribeGroupsResponse()
                .groups(request.groups().stream()
                        .map(groupId -> refusal(groupId, error))
                        .toList());
    }

    private static DescribeGroupsResponse.Group refusal(String groupId, ErrorCode error) {
        return new DescribeGroupsResponse.Group().groupId(groupId).errorCode(error);
    }
}
