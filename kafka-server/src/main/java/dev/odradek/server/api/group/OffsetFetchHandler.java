package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;
import static java.util.Objects.requireNonNull;

import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.EachEntry;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads committed offsets. A failure always shows as an error: a clean -1 would reset the consumer. */
final class OffsetFetchHandler implements ApiHandler<OffsetFetchRequest, OffsetFetchResponse> {
    private static final int FIRST_VERSION_WITH_ONE_ERROR = 2;
    private static final int FIRST_VERSION_WITH_GROUPS = 8;

    private final GroupCoordinator groups;
    private final ZooKeeperOffsets inZooKeeper;

    OffsetFetchHandler(GroupCoordinator groups, ZooKeeperOffsets inZooKeeper) {
        this.groups = groups;
        this.inZooKeeper = inZooKeeper;
    }

    @Override
    public ApiKey api() {
        return ApiKey.OFFSET_FETCH;
    }

    @Override
    public Permission permission(OffsetFetchRequest request, int version) {
        return version < FIRST_VERSION_WITH_GROUPS
                ? Permission.onGroup(DESCRIBE, request.groupId())
                : Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<OffsetFetchResponse> handle(OffsetFetchRequest request, RequestContext context) {
        if (context.version() == 0) {
            return ofAllowed(
                            requireNonNull(request.topics()),
                            context.access(),
                            allowed -> inZooKeeper.fetch(request.groupId(), allowed))
                    .thenApply(topics -> new OffsetFetchResponse().topics(topics));
        }
        if (context.version() < FIRST_VERSION_WITH_GROUPS) {
            return offsets(request.groupId(), request.topics(), request.requireStable(), context.access())
                    .thenApply(topics -> new OffsetFetchResponse().topics(topics));
        }
        return EachEntry.answer(
                        request.groups(),
                        group -> fetch(group, request.requireStable(), context.access()),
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

    private CompletableFuture<OffsetFetchResponse.Group> fetch(
            OffsetFetchRequest.Group group, boolean requireStable, Access access) {
        access.require(DESCRIBE, ResourceType.GROUP, group.groupId());
        return offsets(group.groupId(), group.topics(), requireStable, access)
                .thenApply(topics -> answerFor(group).topics(topics));
    }

    /** A topic that the caller may not describe is refused if it is named, and otherwise left out. */
    private CompletableFuture<List<OffsetFetchResponse.Topic>> offsets(
            String groupId, @Nullable List<OffsetFetchRequest.Topic> named, boolean requireStable, Access access) {
        if (named == null) {
            return groups.fetchOffsets(groupId, null, requireStable)
                    .thenApply(all -> all.stream()
                            .filter(topic -> access.allows(DESCRIBE, ResourceType.TOPIC, topic.name()))
                            .toList());
        }
        return ofAllowed(named, access, allowed -> groups.fetchOffsets(groupId, allowed, requireStable));
    }

    private static CompletableFuture<List<OffsetFetchResponse.Topic>> ofAllowed(
            List<OffsetFetchRequest.Topic> named,
            Access access,
            Function<List<OffsetFetchRequest.Topic>, CompletableFuture<List<OffsetFetchResponse.Topic>>> read) {
        List<OffsetFetchRequest.Topic> allowed = new ArrayList<>();
        List<OffsetFetchResponse.Topic> refused = new ArrayList<>();
        for (OffsetFetchRequest.Topic topic : named) {
            if (access.check(DESCRIBE, ResourceType.TOPIC, topic.name())) {
                allowed.add(topic);
            } else {
                refused.add(refuseEachPartition(topic, ErrorCode.TOPIC_AUTHORIZATION_FAILED));
            }
        }
        return read.apply(allowed)
                .thenApply(
                        found -> Stream.concat(found.stream(), refused.stream()).toList());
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
