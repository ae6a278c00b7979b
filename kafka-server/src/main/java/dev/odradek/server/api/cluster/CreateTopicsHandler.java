package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.CREATE;
import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.CreateTopicsResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.api.BrokerApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.DescribedSetting;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.NewTopic;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.TopicAssignment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Creates topics. With a positive timeout it answers once their leaders take writes. */
final class CreateTopicsHandler implements ApiHandler<CreateTopicsRequest, CreateTopicsResponse> {
    /** For a count or a factor: the broker's default, or whatever the assignment implies. */
    private static final int UNSET = -1;

    private final BrokerConfig config;
    private final Controller controller;

    CreateTopicsHandler(BrokerConfig config, Controller controller) {
        this.config = config;
        this.controller = controller;
    }

    @Override
    public ApiKey api() {
        return ApiKey.CREATE_TOPICS;
    }

    @Override
    public Permission permission(CreateTopicsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    /** A broker asks for the topics that its clients may have created, and for the internal ones. */
    @Override
    public boolean claimsBroker(CreateTopicsRequest request, RequestContext context) {
        return BrokerApiHandler.hasBrokersClientId(context);
    }

    static boolean mayCreate(Access access, String topic) {
        return access.allowsOnCluster(CREATE) || access.check(CREATE, ResourceType.TOPIC, topic);
    }

    @Override
    public CompletableFuture<CreateTopicsResponse> handle(CreateTopicsRequest request, RequestContext context) {
        long total = TopicBatch.countPartitions(request.topics(), this::partitionsOf);
        return TopicBatch.change(
                        request.topics(),
                        CreateTopicsRequest.Topic::name,
                        topic -> {
                            if (!context.isFromBroker() && !mayCreate(context.access(), topic.name())) {
                                return CompletableFuture.completedFuture(denied(topic, context.access()));
                            }
                            TopicBatch.requireModest(total);
                            NewTopic wanted = parse(topic);
                            return controller
                                    .createTopic(wanted, request.validateOnly(), request.timeoutMs())
                                    .thenApplyAsync(
                                            assignment -> created(wanted, assignment, context.access()),
                                            context.loop());
                        },
                        (topic, refusal) -> refused(topic, refusal.error()).errorMessage(refusal.getMessage()))
                .thenApply(new CreateTopicsResponse()::topics);
    }

    private int partitionsOf(CreateTopicsRequest.Topic topic) {
        if (!topic.assignments().isEmpty()) {
            return topic.assignments().size();
        }
        return topic.numPartitions() == UNSET ? config.get(BrokerKeys.NUM_PARTITIONS) : topic.numPartitions();
    }

    private NewTopic parse(CreateTopicsRequest.Topic topic) {
        int factor = topic.replicationFactor();
        if (!topic.assignments().isEmpty() && (topic.numPartitions() != UNSET || factor != UNSET)) {
            throw new RefusedException(
                    ErrorCode.INVALID_REQUEST,
                    "Give either a replica assignment or a partition count and a replication factor, not both.");
        }
        return new NewTopic(
                topic.name(),
                partitionsOf(topic),
                factor == UNSET ? config.get(BrokerKeys.DEFAULT_REPLICATION_FACTOR) : factor,
                replicasOf(topic),
                overridesOf(topic));
    }

    private static List<List<Integer>> replicasOf(CreateTopicsRequest.Topic topic) {
        List<CreateTopicsRequest.Assignment> assignments = new ArrayList<>(topic.assignments());
        assignments.sort(Comparator.comparingInt(CreateTopicsRequest.Assignment::partitionIndex));
        List<List<Integer>> replicas = new ArrayList<>();
        for (CreateTopicsRequest.Assignment assignment : assignments) {
            if (assignment.partitionIndex() != replicas.size()) {
                throw new RefusedException(
                        ErrorCode.INVALID_REPLICA_ASSIGNMENT, "Number the partitions from 0, without gaps or repeats.");
            }
            replicas.add(List.copyOf(assignment.brokerIds()));
        }
        return replicas;
    }

    private static Map<String, String> overridesOf(CreateTopicsRequest.Topic topic) {
        Map<String, String> overrides = new LinkedHashMap<>();
        for (CreateTopicsRequest.Config override : topic.configs()) {
            String value = override.value();
            if (value == null) {
                throw new RefusedException(
                        ErrorCode.INVALID_CONFIG, "The setting " + override.name() + " has no value.");
            }
            overrides.put(override.name(), value);
        }
        try {
            BrokerConfig.validateTopicOverrides(overrides);
        } catch (ConfigException e) {
            throw new RefusedException(ErrorCode.INVALID_CONFIG, String.valueOf(e.getMessage()));
        }
        return overrides;
    }

    private CreateTopicsResponse.Topic created(NewTopic topic, TopicAssignment assignment, Access access) {
        var created = new CreateTopicsResponse.Topic()
                .name(topic.name())
                .topicId(assignment.id())
                .errorMessage(null);
        if (!access.allows(DESCRIBE_CONFIGS, ResourceType.TOPIC, topic.name())) {
            return created.topicConfigErrorCode(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
        }
        return created.numPartitions(assignment.replicas().size())
                .replicationFactor(assignment.replicas().get(0).size())
                .configs(DescribedSetting.ofTopic(config, topic.overrides()).stream()
                        .map(setting -> new CreateTopicsResponse.Config()
                                .name(setting.name())
                                .value(setting.value())
                                .configSource(setting.source().wireId()))
                        .toList());
    }

    private static CreateTopicsResponse.Topic denied(CreateTopicsRequest.Topic topic, Access access) {
        boolean seesSettings = access.allows(DESCRIBE_CONFIGS, ResourceType.TOPIC, topic.name());
        return refused(topic, ErrorCode.TOPIC_AUTHORIZATION_FAILED)
                .errorMessage("Creating this topic needs the Create permission on it or on the cluster.")
                .topicConfigErrorCode(seesSettings ? ErrorCode.NONE : ErrorCode.TOPIC_AUTHORIZATION_FAILED);
    }

    private static CreateTopicsResponse.Topic refused(CreateTopicsRequest.Topic topic, ErrorCode error) {
        return new CreateTopicsResponse.Topic()
                .name(topic.name())
                .errorCode(error)
                .errorMessage(null);
    }

    @Override
    public CreateTopicsResponse refuse(CreateTopicsRequest request, ErrorCode error, int version) {
        return new CreateTopicsResponse()
                .topics(request.topics().stream()
                        .map(topic -> refused(topic, error))
                        .toList());
    }
}
