package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.Uuid;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.MetadataResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.AuthorizedOperations;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.TopicCreator;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.metadata.TopicInfo;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Lists brokers and topics from this broker's view, and starts to create missing topics where that is allowed. */
final class MetadataHandler implements ApiHandler<MetadataRequest, MetadataResponse> {
    private static final int FIRST_VERSION_WITH_LISTENER_ERROR = 6;
    private static final int FIRST_VERSION_WITH_IDS = 12;

    private final String clusterId;
    private final MetadataCache metadata;
    private final TopicCreator creator;
    private final boolean autoCreate;

    MetadataHandler(String clusterId, MetadataCache metadata, TopicCreator creator, boolean autoCreate) {
        this.clusterId = clusterId;
        this.metadata = metadata;
        this.creator = creator;
        this.autoCreate = autoCreate;
    }

    @Override
    public ApiKey api() {
        return ApiKey.METADATA;
    }

    @Override
    public Permission permission(MetadataRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<MetadataResponse> handle(MetadataRequest request, RequestContext context) {
        int version = context.version();
        if (version < FIRST_VERSION_WITH_IDS && named(request).stream().anyMatch(topic -> topic.name() == null)) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST);
        }
        return ClientView.of(metadata, context.listener())
                .thenApply(view -> answer(request, version, view, context.access()));
    }

    private MetadataResponse answer(MetadataRequest request, int version, ClientView view, Access access) {
        List<MetadataResponse.Topic> topics = new ArrayList<>();
        if (request.topics() == null || (version == 0 && named(request).isEmpty())) {
            view.cluster().topics().values().stream()
                    .filter(topic -> access.allows(DESCRIBE, ResourceType.TOPIC, topic.name()))
                    .forEach(topic -> topics.add(describe(topic, version, view)));
        }
        Set<Object> seen = new HashSet<>();
        for (MetadataRequest.Topic asked : named(request)) {
            if (seen.add(isById(asked, version) ? asked.topicId() : asked.name())) {
                topics.add(lookUp(asked, request, version, view, access));
            }
        }
        if (request.includeTopicAuthorizedOperations()) {
            for (MetadataResponse.Topic topic : topics) {
                String name = topic.name();
                if (name != null && topic.errorCode() != ErrorCode.TOPIC_AUTHORIZATION_FAILED) {
                    topic.topicAuthorizedOperations(AuthorizedOperations.onTopic(access, name));
                }
            }
        }
        MetadataResponse response = new MetadataResponse()
                .clusterId(clusterId)
                .controllerId(view.controllerId())
                .topics(topics)
                .brokers(view.brokers((broker, address) -> new MetadataResponse.Broker()
                        .nodeId(broker.id())
                        .host(address.host())
                        .port(address.port())
                        .rack(broker.rack())));
        return request.includeClusterAuthorizedOperations()
                ? response.clusterAuthorizedOperations(AuthorizedOperations.onCluster(access))
                : response;
    }

    /** Apache's client leaves the name empty, and not null, when it asks by id. */
    private static boolean isById(MetadataRequest.Topic asked, int version) {
        return asked.name() == null
                || (version >= FIRST_VERSION_WITH_IDS && !asked.topicId().equals(Uuid.ZERO_UUID));
    }

    private MetadataResponse.Topic lookUp(
            MetadataRequest.Topic asked, MetadataRequest request, int version, ClientView view, Access access) {
        String name = isById(asked, version) ? null : asked.name();
        TopicInfo topic = name == null
                ? view.cluster().topicsById().get(asked.topicId())
                : view.cluster().topics().get(name);
        String resource = topic != null ? topic.name() : name;
        if (resource != null && !access.check(DESCRIBE, ResourceType.TOPIC, resource)) {
            // The same whether or not a topic of that name exists.
            return failed(asked, ErrorCode.TOPIC_AUTHORIZATION_FAILED).name(name);
        }
        if (topic != null) {
            return describe(topic, version, view);
        }
        return name == null
                ? failed(asked, ErrorCode.UNKNOWN_TOPIC_ID).name(null)
                : failed(asked, onMissing(name, request, view, access));
    }

    private ErrorCode onMissing(String name, MetadataRequest request, ClientView view, Access access) {
        if (TopicNames.problemWith(name) != null) {
            return ErrorCode.INVALID_TOPIC_EXCEPTION;
        }
        if (view.cluster().brokers().isEmpty()) {
            // No controller has spoken, so the topic may well exist.
            return ErrorCode.LEADER_NOT_AVAILABLE;
        }
        if (!autoCreate || !request.allowAutoTopicCreation()) {
            return ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
        }
        return CreateTopicsHandler.mayCreate(access, name)
                ? creator.createMissing(name)
                : ErrorCode.TOPIC_AUTHORIZATION_FAILED;
    }

    private static MetadataResponse.Topic describe(TopicInfo topic, int version, ClientView view) {
        return new MetadataResponse.Topic()
                .name(topic.name())
                .topicId(topic.id())
                .isInternal(TopicNames.isInternal(topic.name()))
                .partitions(topic.partitions().values().stream()
                        .map(partition -> describe(partition, version, view))
                        .toList());
    }

    private static MetadataResponse.Partition describe(PartitionInfo partition, int version, ClientView view) {
        int leader = partition.state().leader();
        MetadataResponse.Partition described = new MetadataResponse.Partition()
                .partitionIndex(partition.index())
                .leaderId(leader)
                .leaderEpoch(partition.state().leaderEpoch())
                .replicaNodes(partition.replicas())
                .isrNodes(partition.state().isr())
                .offlineReplicas(partition.offlineReplicas());
        // Clients of version 0 look every replica up in the list of brokers.
        if (version == 0 && !partition.replicas().stream().allMatch(view::canReach)) {
            described
                    .errorCode(ErrorCode.REPLICA_NOT_AVAILABLE)
                    .replicaNodes(
                            partition.replicas().stream().filter(view::canReach).toList())
                    .isrNodes(partition.state().isr().stream()
                            .filter(view::canReach)
                            .toList());
        }
        if (!view.canReach(leader)) {
            boolean lacksListener = version >= FIRST_VERSION_WITH_LISTENER_ERROR
                    && view.cluster().brokers().containsKey(leader);
            described
                    .leaderId(-1)
                    .errorCode(lacksListener ? ErrorCode.LISTENER_NOT_FOUND : ErrorCode.LEADER_NOT_AVAILABLE);
        }
        return described;
    }

    private static List<MetadataRequest.Topic> named(MetadataRequest request) {
        return Objects.requireNonNullElse(request.topics(), List.of());
    }

    private static MetadataResponse.Topic failed(MetadataRequest.Topic asked, ErrorCode error) {
        String name = Objects.requireNonNullElse(asked.name(), "");
        return new MetadataResponse.Topic()
                .name(name)
                .topicId(asked.topicId())
                .isInternal(TopicNames.isInternal(name))
                .errorCode(error);
    }

    @Override
    public MetadataResponse refuse(MetadataRequest request, ErrorCode error, int version) {
        return new MetadataResponse()
                .topics(named(request).stream()
                        .map(topic -> failed(topic, error))
                        .toList());
    }
}
