package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Shows the state and members of groups. One that does not exist is Dead, which is not an error. */
final class DescribeGroupsHandler implements ApiHandler<DescribeGroupsRequest, DescribeGroupsResponse> {
    /** Without an authorizer all is allowed: a bit each for READ (3), DELETE (6) and DESCRIBE (8). */
    private static final int GROUP_OPERATIONS = 0b1_0100_1000;

    private final GroupCoordinator groups;

    DescribeGroupsHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_GROUPS;
    }

    @Override
    public CompletableFuture<DescribeGroupsResponse> handle(DescribeGroupsRequest request, RequestContext context) {
        // Each group once, or a small request could ask for a large group's members many times over.
        List<String> groupIds = request.groups().stream().distinct().toList();
        return EachEntry.answer(groupIds, groups::describe, DescribeGroupsHandler::refusal)
                .thenApply(answers -> {
                    if (request.includeAuthorizedOperations()) {
                        answers.forEach(group -> group.authorizedOperations(GROUP_OPERATIONS));
                    }
                    return new DescribeGroupsResponse().groups(answers);
                });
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
