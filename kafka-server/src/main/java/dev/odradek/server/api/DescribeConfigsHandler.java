package dev.odradek.server.api;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsResponse;
import dev.odradek.protocol.message.DescribeConfigsResponse.Config;
import dev.odradek.protocol.message.DescribeConfigsResponse.Resource;
import dev.odradek.protocol.message.DescribeConfigsResponse.Synonym;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.ConfigSource;
import dev.odradek.server.config.DescribedSetting;
import dev.odradek.server.metadata.ClusterView;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Shows the settings of topics and of this broker, and where each value comes from. */
public final class DescribeConfigsHandler implements ApiHandler<DescribeConfigsRequest, DescribeConfigsResponse> {
    private static final int TOPIC = 2;
    private static final int BROKER = 4;

    private final BrokerConfig config;
    private final int brokerId;
    private final MetadataCache metadata;
    private final ConfigStore overrides;
    private final Executor blockingReads;

    public DescribeConfigsHandler(
            BrokerConfig config, int brokerId, MetadataCache metadata, ConfigStore overrides, Executor blockingReads) {
        this.config = config;
        this.brokerId = brokerId;
        this.metadata = metadata;
        this.overrides = overrides;
        this.blockingReads = blockingReads;
    }

    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_CONFIGS;
    }

    @Override
    public CompletableFuture<DescribeConfigsResponse> handle(DescribeConfigsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(() -> describe(request), blockingReads);
    }

    @Override
    public DescribeConfigsResponse refuse(DescribeConfigsRequest request, ErrorCode error, int version) {
        return refuseAll(request, error, null);
    }

    private DescribeConfigsResponse describe(DescribeConfigsRequest request) {
        ClusterView view = metadata.view();
        List<String> topics = request.resources().stream()
                .filter(asked -> asked.resourceType() == TOPIC)
                .map(DescribeConfigsRequest.Resource::resourceName)
                .filter(view.topics()::containsKey)
                .distinct()
                .toList();
        Map<String, Map<String, String>> stored;
        try {
            stored = topics.isEmpty() ? Map.of() : overrides.readTopics(topics);
        } catch (ZkException e) {
            return refuseAll(request, ErrorCode.REQUEST_TIMED_OUT, "ZooKeeper cannot be read: " + e.getMessage());
        }
        return new DescribeConfigsResponse()
                .results(request.resources().stream()
                        .map(asked -> switch (asked.resourceType()) {
                            case TOPIC -> describeTopic(request, asked, stored.get(asked.resourceName()));
                            case BROKER -> describeBroker(request, asked);
                            default ->
                                refusal(asked, ErrorCode.INVALID_REQUEST, "Only topics and brokers have settings.");
                        })
                        .toList());
    }

    private Resource describeTopic(
            DescribeConfigsRequest request,
            DescribeConfigsRequest.Resource asked,
            @Nullable Map<String, String> stored) {
        if (stored != null) {
            return answer(request, asked, DescribedSetting.ofTopic(config, stored));
        }
        String problem = TopicNames.problemWith(asked.resourceName());
        return problem != null
                ? refusal(asked, ErrorCode.INVALID_TOPIC_EXCEPTION, problem)
                : refusal(
                        asked,
                        ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
                        "Topic '" + asked.resourceName() + "' does not exist.");
    }

    private Resource describeBroker(DescribeConfigsRequest request, DescribeConfigsRequest.Resource asked) {
        String name = asked.resourceName();
        if (name.isEmpty()) {
            // This asks for the cluster-wide defaults that were set at run time. A broker only follows its file.
            return answer(request, asked, List.of());
        }
        return name.equals(Integer.toString(brokerId))
                ? answer(request, asked, DescribedSetting.ofBroker(config, brokerId))
                : refusal(asked, ErrorCode.INVALID_REQUEST, "This is broker " + brokerId + ", not '" + name + "'.");
    }

    private static Resource answer(
            DescribeConfigsRequest request, DescribeConfigsRequest.Resource asked, List<DescribedSetting> settings) {
        List<String> keys = asked.configurationKeys();
        return resultFor(asked)
                .configs(settings.stream()
                        .filter(setting -> keys == null || keys.isEmpty() || keys.contains(setting.name()))
                        .map(setting -> entry(request, setting).readOnly(asked.resourceType() == BROKER))
                        .toList());
    }

    private static Config entry(DescribeConfigsRequest request, DescribedSetting described) {
        Config entry = new Config()
                .name(described.name())
                .value(described.value())
                .isDefault(described.source() == ConfigSource.DEFAULT)
                .configSource(described.source().wireId())
                .configType(described.setting().type().wireId())
                .documentation(request.includeDocumentation() ? described.documentation() : null);
        if (request.includeSynonyms()) {
            entry.synonyms(described.origins().stream()
                    .map(origin -> new Synonym()
                            .name(origin.name())
                            .value(origin.value())
                            .source(origin.source().wireId()))
                    .toList());
        }
        return entry;
    }

    private static DescribeConfigsResponse refuseAll(
            DescribeConfigsRequest request, ErrorCode error, @Nullable String message) {
        return new DescribeConfigsResponse()
                .results(request.resources().stream()
                        .map(asked -> refusal(asked, error, message))
                        .toList());
    }

    private static Resource refusal(DescribeConfigsRequest.Resource asked, ErrorCode error, @Nullable String message) {
        return resultFor(asked).errorCode(error).errorMessage(message);
    }

    private static Resource resultFor(DescribeConfigsRequest.Resource asked) {
        return new Resource().resourceType(asked.resourceType()).resourceName(asked.resourceName());
    }
}
