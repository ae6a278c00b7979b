package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.DELETE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.Uuid;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DeleteTopicsRequest;
import dev.odradek.protocol.message.DeleteTopicsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicInfo;
import dev.odradek.server.network.RequestContext;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Deletes topics by name or by id. With a positive timeout it answers once the running brokers have dropped them. */
final class DeleteTopicsHandler implements ApiHandler<DeleteTopicsRequest, DeleteTopicsResponse> {
    private static final int FIRST_VERSION_WITH_DISABLED_ERROR = 3;

    private final Controller controller;
    private final MetadataCache metadata;

    DeleteTopicsHandler(Controller controller, MetadataCache metadata) {
        this.metadata = metadata;
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DELETE_TOPICS;
    }

    @Override
    public Permission permission(DeleteTopicsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DeleteTopicsResponse> handle(DeleteTopicsRequest request, RequestContext context) {
        return TopicBatch.change(
                        topicsOf(request),
                        topic -> Objects.requireNonNullElse(topic.name(), topic.topicId()),
                        topic -> delete(topic, request.timeoutMs(), context.access())
                                .thenApply(deleted -> new DeleteTopicsResponse.Topic()
                                        .name(deleted.name())
                                        .topicId(topic.topicId())),
                        (topic, refusal) -> refused(topic, refusal.error(), context.version())
                                .name(nameToShow(topic, context.access()))
                                .errorMessage(refusal.getMessage()))
                .thenApply(new DeleteTopicsResponse()::responses);
    }

    private static List<DeleteTopicsRequest.Topic> topicsOf(DeleteTopicsRequest request) {
        return request.topicNames().isEmpty()
                ? request.topics()
                : request.topicNames().stream()
                        .distinct()
                        .map(name -> new DeleteTopicsRequest.Topic().name(name))
                        .toList();
    }

    private CompletableFuture<Controller.DeletedTopic> delete(
            DeleteTopicsRequest.Topic topic, int timeoutMs, Access access) {
        String name = topic.name();
        if (name == null) {
            TopicInfo known = metadata.view().topicsById().get(topic.topicId());
            if (known != null) {
                access.require(DESCRIBE, ResourceType.TOPIC, known.name());
                access.require(DELETE, ResourceType.TOPIC, known.name());
            } else if (!access.equals(Access.UNRESTRICTED)) {
                // The controller may know it already, but ACLs go by name.
                throw new RefusedException(ErrorCode.UNKNOWN_TOPIC_ID);
            }
            return controller.deleteTopic(topic.topicId(), timeoutMs);
        }
        if (!topic.topicId().equals(Uuid.ZERO_UUID)) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST, "Give either a topic's name or its id, not both.");
        }
        access.require(DELETE, ResourceType.TOPIC, name);
        return controller.deleteTopic(name, timeoutMs);
    }

    /** An id is turned into a name only for a caller who may describe the topic. */
    private @Nullable String nameToShow(DeleteTopicsRequest.Topic topic, Access access) {
        TopicInfo known = topic.name() == null ? metadata.view().topicsById().get(topic.topicId()) : null;
        return known != null && access.allows(DESCRIBE, ResourceType.TOPIC, known.name()) ? known.name() : topic.name();
    }

    private static DeleteTopicsResponse.Topic refused(DeleteTopicsRequest.Topic topic, ErrorCode error, int version) {
        boolean tooNew = error == ErrorCode.TOPIC_DELETION_DISABLED && version < FIRST_VERSION_WITH_DISABLED_ERROR;
        return new DeleteTopicsResponse.Topic()
                .name(topic.name())
                .topicId(topic.topicId())
                .errorCode(tooNew ? ErrorCode.INVALID_REQUEST : error);
    }

    @Override
    public DeleteTopicsResponse refuse(DeleteTopicsRequest request, ErrorCode error, int version) {
        return new DeleteTopicsResponse()
                .responses(topicsOf(request).stream()
                        .map(topic -> refused(topic, error, version))
                        .toList());
    }
}
