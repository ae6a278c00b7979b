package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ListGroupsRequest;
import dev.odradek.protocol.message.ListGroupsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lists the groups that this broker coordinates. */
final class ListGroupsHandler implements ApiHandler<ListGroupsRequest, ListGroupsResponse> {
    private final GroupCoordinator groups;

    ListGroupsHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.LIST_GROUPS;
    }

    @Override
    public Permission permission(ListGroupsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<ListGroupsResponse> handle(ListGroupsRequest request, RequestContext context) {
        Access access = context.access();
        boolean seesAll = access.allowsOnCluster(DESCRIBE);
        return groups.list()
                .thenApply(all -> new ListGroupsResponse()
                        .groups(all.stream()
                                .filter(group ->
                                        seesAll || access.allows(DESCRIBE, ResourceType.GROUP, group.groupId()))
                                .filter(group -> passes(group.groupState(), request.statesFilter())
                                        && passes(group.groupType(), request.typesFilter()))
                                .toList()));
    }

    @Override
    public ListGroupsResponse refuse(ListGroupsRequest request, ErrorCode error, int version) {
        return new ListGroupsResponse().errorCode(error);
    }

    private static boolean passes(String value, List<String> filter) {
        return filter.isEmpty()
                || filter.stream().anyMatch(wanted -> wanted.strip().equalsIgnoreCase(value));
    }
}
