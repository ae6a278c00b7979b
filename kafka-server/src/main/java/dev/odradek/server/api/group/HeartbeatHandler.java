package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.HeartbeatResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Renews a member's session, and tells it when to join again. */
final class HeartbeatHandler implements ApiHandler<HeartbeatRequest, HeartbeatResponse> {

    private final GroupCoordinator groups;

    HeartbeatHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.HEARTBEAT;
    }

    @Override
    public Permission permission(HeartbeatRequest request, int version) {
        return Permission.onGroup(READ, request.groupId());
    }

    @Override
    public CompletableFuture<HeartbeatResponse> handle(HeartbeatRequest request, RequestContext context) {
        return groups.heartbeat(request).thenApply(error -> new HeartbeatResponse().errorCode(error));
    }

    /** No session runs while a group loads, and clients would take that error for a fatal one. */
    @Override
    public HeartbeatResponse refuse(HeartbeatRequest request, ErrorCode error, int version) {
        boolean loading = error == ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
        return new HeartbeatResponse().errorCode(loading ? ErrorCode.NONE : error);
    }
}
