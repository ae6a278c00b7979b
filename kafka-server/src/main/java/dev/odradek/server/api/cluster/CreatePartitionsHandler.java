package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.ALTER;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreatePartitionsRequest;
import dev.odradek.protocol.message.CreatePartitionsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Adds partitions to topics. With a positive timeout it answers once their leaders take writes. */
final class CreatePartitionsHandler implements ApiHandler<CreatePartitionsRequest, CreatePartitionsResponse> {
    private final Controller controller;

    CreatePartitionsHandler(Controller controller) {
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.CREATE_PARTITIONS;
    }

    @Override
    public Permission permission(CreatePartitionsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<CreatePartitionsResponse> handle(CreatePartitionsRequest request, RequestContext context) {
        long total = TopicBatch.countPartitions(request.topics(), CreatePartitionsRequest.Topic::count);
        return TopicBatch.change(
                        request.topics(),
                        CreatePartitionsRequest.Topic::name,
                        topic -> {
                            context.access().require(ALTER, ResourceType.TOPIC, topic.name());
                            TopicBatch.requireModest(total);
                            return controller
                                    .growTopic(
                                            topic.name(),
                                            topic.count(),
                                            replicasOf(topic),
                                            request.validateOnly(),
                                            request.timeoutMs())
                                    .thenApply(assignment -> result(topic, ErrorCode.NONE));
                        },
                        (topic, refusal) -> result(topic, refusal.error()).errorMessage(refusal.getMessage()))
                .thenApply(new CreatePartitionsResponse()::results);
    }

    private static List<List<Integer>> replicasOf(CreatePartitionsRequest.Topic topic) {
        List<CreatePartitionsRequest.Assignment> assignments = topic.assignments();
        return assignments == null
                ? List.of()
                : assignments.stream()
                        .map(assignment -> List.copyOf(assignment.brokerIds()))
                        .toList();
    }

    private static CreatePartitionsResponse.Topic result(CreatePartitionsRequest.Topic topic, ErrorCode error) {
        return new CreatePartitionsResponse.Topic().name(topic.name()).errorCode(error);
    }

    @Override
    public CreatePartitionsResponse refuse(CreatePartitionsRequest request, ErrorCode error, int version) {
        return new CreatePartitionsResponse()
                .results(request.topics().stream()
                        .map(topic -> result(topic, error))
                        .toList());
    }
}
