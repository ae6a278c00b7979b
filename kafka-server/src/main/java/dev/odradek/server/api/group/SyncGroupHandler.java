package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Answered when the leader's assignment is replicated. */
final class SyncGroupHandler implements ApiHandler<SyncGroupRequest, SyncGroupResponse> {

    private final GroupCoordinator groups;

    SyncGroupHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.SYNC_GROUP;
    }

    @Override
    public Permission permission(SyncGroupRequest request, int version) {
        return Permission.onGroup(READ, request.groupId());
    }

    @Override
    public CompletableFuture<SyncGroupResponse> handle(SyncGroupRequest request, RequestContext context) {
        return groups.sync(request);
    }

    /** Clients do not expect to hear of loading here. A rebalance that was under way has to start again anyway. */
    @Override
    public SyncGroupResponse refuse(SyncGroupRequest request, ErrorCode error, int version) {
        boolean loading = error == ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
        return new SyncGroupResponse().errorCode(loading ? ErrorCode.REBALANCE_IN_PROGRESS : error);
    }
}
