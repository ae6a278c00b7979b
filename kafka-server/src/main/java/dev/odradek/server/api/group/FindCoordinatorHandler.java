package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.network.HostPort;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.FindCoordinatorRequest;
import dev.odradek.protocol.message.FindCoordinatorResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.coordinator.CoordinatorRuntime;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.PartitionInfo;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Names the leader of the partition that holds a group or a transactional id, and has its topic created at first need. */
final class FindCoordinatorHandler implements ApiHandler<FindCoordinatorRequest, FindCoordinatorResponse> {
    private static final int GROUP = 0;
    private static final int TRANSACTION = 1;
    private static final int FIRST_VERSION_WITH_LIST = 4;

    private final MetadataCache metadata;
    private final Consumer<String> createMissingTopic;

    FindCoordinatorHandler(MetadataCache metadata, Consumer<String> createMissingTopic) {
        this.metadata = metadata;
        this.createMissingTopic = createMissingTopic;
    }

    @Override
    public ApiKey api() {
        return ApiKey.FIND_COORDINATOR;
    }

    @Override
    public Permission permission(FindCoordinatorRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<FindCoordinatorResponse> handle(FindCoordinatorRequest request, RequestContext context) {
        String topic = switch (request.keyType()) {
            case GROUP -> TopicNames.CONSUMER_OFFSETS;
            case TRANSACTION -> TopicNames.TRANSACTION_STATE;
            default -> throw new RefusedException(ErrorCode.INVALID_REQUEST, "Unknown key type " + request.keyType());
        };
        ResourceType type = request.keyType() == GROUP ? ResourceType.GROUP : ResourceType.TRANSACTIONAL_ID;
        return CompletableFuture.completedFuture(respond(
                request,
                context.version(),
                key -> context.access().check(DESCRIBE, type, key)
                        ? find(topic, key, context.listener())
                        : failure(key, Access.errorFor(type))));
    }

    @Override
    public FindCoordinatorResponse refuse(FindCoordinatorRequest request, ErrorCode error, int version) {
        return respond(request, version, key -> failure(key, error));
    }

    private FindCoordinatorResponse.Coordinator find(String topic, String key, String listener) {
        ClusterView view = metadata.view();
        if (!view.topics().containsKey(topic)) {
            createMissingTopic.accept(topic);
        }
        TopicPartition id = CoordinatorRuntime.partitionOf(topic, key, view);
        PartitionInfo partition = id == null ? null : view.partition(id);
        BrokerInfo leader =
                partition == null ? null : view.brokers().get(partition.state().leader());
        HostPort address = leader == null ? null : leader.addressOn(listener);
        if (leader == null || address == null) {
            return failure(key, ErrorCode.COORDINATOR_NOT_AVAILABLE);
        }
        return new FindCoordinatorResponse.Coordinator()
                .key(key)
                .nodeId(leader.id())
                .host(address.host())
                .port(address.port())
                .errorMessage(null);
    }

    private static FindCoordinatorResponse.Coordinator failure(String key, ErrorCode error) {
        return new FindCoordinatorResponse.Coordinator()
                .key(key)
                .nodeId(-1)
                .port(-1)
                .errorCode(error)
                .errorMessage(null);
    }

    private static FindCoordinatorResponse respond(
            FindCoordinatorRequest request,
            int version,
            Function<String, FindCoordinatorResponse.Coordinator> answerFor) {
        if (version >= FIRST_VERSION_WITH_LIST) {
            return new FindCoordinatorResponse()
                    .coordinators(
                            request.coordinatorKeys().stream().map(answerFor).toList());
        }
        FindCoordinatorResponse.Coordinator answer = answerFor.apply(request.key());
        return new FindCoordinatorResponse()
                .errorCode(answer.errorCode())
                .errorMessage(answer.errorMessage())
                .nodeId(answer.nodeId())
                .host(answer.host())
                .port(answer.port());
    }
}
