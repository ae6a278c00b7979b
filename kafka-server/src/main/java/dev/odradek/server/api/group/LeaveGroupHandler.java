package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Removes one member or, from version 3, a list of them with an error for each. */
final class LeaveGroupHandler implements ApiHandler<LeaveGroupRequest, LeaveGroupResponse> {
    private static final int FIRST_VERSION_WITH_LIST = 3;

    private final GroupCoordinator groups;

    LeaveGroupHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.LEAVE_GROUP;
    }

    @Override
    public Permission permission(LeaveGroupRequest request, int version) {
        return Permission.onGroup(READ, request.groupId());
    }

    @Override
    public CompletableFuture<LeaveGroupResponse> handle(LeaveGroupRequest request, RequestContext context) {
        if (context.version() >= FIRST_VERSION_WITH_LIST) {
            return groups.leave(request.groupId(), request.members());
        }
        return groups.leave(request.groupId(), List.of(new LeaveGroupRequest.Member().memberId(request.memberId())))
                .thenApply(
                        response -> response.errorCode(response.members().get(0).errorCode()));
    }

    @Override
    public LeaveGroupResponse refuse(LeaveGroupRequest request, ErrorCode error, int version) {
        return new LeaveGroupResponse().errorCode(error);
    }
}
