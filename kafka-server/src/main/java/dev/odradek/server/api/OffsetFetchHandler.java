package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads committed offsets. A failure always shows as an error: a clean -1 would reset the consumer. */
final class OffsetFetchHandler implements ApiHandler<OffsetFetchRequest, OffsetFetchResponse> {
    private static final int FIRST_VERSION_WITH_ONE_ERROR = 2;
    private static final int FIRST_VERSION_WITH_GROUPS = 8;

    private final GroupCoordinator groups;

    OffsetFetchHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public ApiKey api() {
        return ApiKey.OFFSET_FETCH;
    }

    @Override
    public CompletableFuture<OffsetFetchResponse> handle(OffsetFetchRequest request, RequestContext context) {
        if (context.version() == 0) {
            throw new RefusedException(
                    ErrorCode.UNSUPPORTED_VERSION, "Version 0 reads offsets from ZooKeeper; use a later one");
        }
        if (context.version() < FIRST_VERSION_WITH_GROUPS) {
            return groups.fetchOffsets(request.groupId(), request.topics(), request.requireStable())
                    .thenApply(topics -> new OffsetFetchResponse().topics(topics));
        }
        return EachEntry.answer(
                        request.groups(),
                        group -> fetch(group, request.requireStable()),
                        (group, error) -> answerFor(group).errorCode(error))
                .thenApply(answers -> new OffsetFetchResponse().groups(answers));
    }

    @Override
    public OffsetFetchResponse refuse(OffsetFetchRequest request, ErrorCode error, int version) {
        OffsetFetchResponse response = new OffsetFetchResponse().errorCode(error);
        request.groups().forEach(group -> response.groups().add(answerFor(group).errorCode(error)));
        List<OffsetFetchRequest.Topic> topics = request.topics();
        if (version < FIRST_VERSION_WITH_ONE_ERROR && topics != null) {
            topics.forEach(topic -> response.topics().add(refuseEachPartition(topic, error)));
        }
        return response;
    }

    private CompletableFuture<OffsetFetchResponse.Group> fetch(OffsetFetchRequest.Group group, boolean requireStable) {
        return groups.fetchOffsets(group.groupId(), group.topics(), requireStable)
                .thenApply(topics -> answerFor(group).topics(topics));
    }

    private static OffsetFetchResponse.Group answerFor(OffsetFetchRequest.Group group) {
        return new OffsetFetchResponse.Group().groupId(group.groupId());
    }

    private static OffsetFetchResponse.Topic refuseEachPartition(OffsetFetchRequest.Topic topic, ErrorCode error) {
        OffsetFetchResponse.Topic answer = new OffsetFetchResponse.Topic().name(topic.name());
        for (int index : topic.partitionIndexes()) {
            answer.partitions()
                    .add(new OffsetFetchResponse.Partition()
                            .partitionIndex(index)
                            .committedOffset(-1)
                            .errorCode(error));
        }
        return answer;
    }
}
