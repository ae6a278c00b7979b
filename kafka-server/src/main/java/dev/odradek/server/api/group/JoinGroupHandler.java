package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.group.Joiner;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;

/** Answered when the rebalance has all its members, which may take minutes. */
final class JoinGroupHandler implements ApiHandler<JoinGroupRequest, JoinGroupResponse> {

    private final GroupCoordinator groups;

    JoinGroupHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.JOIN_GROUP;
    }

    @Override
    public Permission permission(JoinGroupRequest request, int version) {
        return Permission.onGroup(READ, request.groupId());
    }

    @Override
    public CompletableFuture<JoinGroupResponse> handle(JoinGroupRequest request, RequestContext context) {
        // The slash is part of the host as Kafka stores it and as its tools print it.
        String host = "/" + context.clientAddress().getHostAddress();
        return groups.join(Joiner.of(request, context.version(), context.clientId(), host));
    }

    @Override
    public JoinGroupResponse refuse(JoinGroupRequest request, ErrorCode error, int version) {
        return Joiner.refusal(error, request.memberId(), version);
    }
}
