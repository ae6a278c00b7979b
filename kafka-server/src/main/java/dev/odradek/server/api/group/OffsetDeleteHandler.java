package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetDeleteRequest;
import dev.odradek.protocol.message.OffsetDeleteResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.network.RequestContext;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Deletes a group's offsets in topics that none of its members reads. */
final class OffsetDeleteHandler implements ApiHandler<OffsetDeleteRequest, OffsetDeleteResponse> {
    private final GroupCoordinator groups;
    private final MetadataCache metadata;

    OffsetDeleteHandler(GroupCoordinator groups, MetadataCache metadata) {
        this.groups = groups;
        this.metadata = metadata;
    }

    @Override
    public ApiKey api() {
        return ApiKey.OFFSET_DELETE;
    }

    @Override
    public Permission permission(OffsetDeleteRequest request, int version) {
        return Permission.onGroup(DELETE, request.groupId());
    }

    @Override
    public CompletableFuture<OffsetDeleteResponse> handle(OffsetDeleteRequest request, RequestContext context) {
        ClusterView view = metadata.view();
        Set<TopicPartition> existing = new HashSet<>();
        Set<String> denied = new HashSet<>();
        for (OffsetDeleteRequest.Topic topic : request.topics()) {
            if (!context.access().check(READ, ResourceType.TOPIC, topic.name())) {
                denied.add(topic.name());
                continue;
            }
            topic.partitions().stream()
                    .map(partition -> new TopicPartition(topic.name(), partition.partitionIndex()))
                    .filter(id -> view.partition(id) != null)
                    .forEach(existing::add);
        }
        return groups.deleteOffsets(request.groupId(), existing)
                .thenApply(kept -> respond(request, denied, existing, kept));
    }

    @Override
    public OffsetDeleteResponse refuse(OffsetDeleteRequest request, ErrorCode error, int version) {
        return new OffsetDeleteResponse().errorCode(error);
    }

    private static OffsetDeleteResponse respond(
            OffsetDeleteRequest request, Set<String> denied, Set<TopicPartition> existing, Set<TopicPartition> kept) {
        OffsetDeleteResponse response = new OffsetDeleteResponse();
        for (OffsetDeleteRequest.Topic topic : request.topics()) {
            ErrorCode otherwise = denied.contains(topic.name())
                    ? ErrorCode.TOPIC_AUTHORIZATION_FAILED
                    : ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
            OffsetDeleteResponse.Topic answer = new OffsetDeleteResponse.Topic().name(topic.name());
            for (OffsetDeleteRequest.Partition partition : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), partition.partitionIndex());
                ErrorCode outcome = kept.contains(id) ? ErrorCode.GROUP_SUBSCRIBED_TO_TOPIC : ErrorCode.NONE;
                answer.partitions()
                        .add(new OffsetDeleteResponse.Partition()
                                .partitionIndex(id.partition())
                                .errorCode(existing.contains(id) ? outcome : otherwise));
            }
            response.topics().add(answer);
        }
        return response;
    }
}
