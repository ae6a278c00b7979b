package dev.odradek.server.api.settings;

import static dev.odradek.common.acl.AclOperation.DESCRIBE_CONFIGS;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsResponse;
import dev.odradek.protocol.message.DescribeConfigsResponse.Config;
import dev.odradek.protocol.message.DescribeConfigsResponse.Resource;
import dev.odradek.protocol.message.DescribeConfigsResponse.Synonym;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.ConfigSource;
import dev.odradek.server.config.DescribedSetting;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Shows the settings of topics, of this broker and its loggers, and of the cluster, and where each comes from. */
record DescribeConfigsHandler(
        BrokerConfig config, int brokerId, MetadataCache metadata, ConfigStore store, Executor blocking)
        implements ApiHandler<DescribeConfigsRequest, DescribeConfigsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_CONFIGS;
    }

    @Override
    public Permission permission(DescribeConfigsRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public CompletableFuture<DescribeConfigsResponse> handle(DescribeConfigsRequest request, RequestContext context) {
        return CompletableFuture.supplyAsync(() -> describe(request, context.access()), blocking);
    }

    @Override
    public DescribeConfigsResponse refuse(DescribeConfigsRequest request, ErrorCode error, int version) {
        return refuseAll(request, new RefusedException(error));
    }

    private DescribeConfigsResponse describe(DescribeConfigsRequest request, Access access) {
        // A change that another broker has acknowledged is then both shown and in force here.
        store.catchUp();
        List<String> topics = request.resources().stream()
                .filter(asked -> asked.resourceType() == ConfigResource.Type.TOPIC.id())
                .map(DescribeConfigsRequest.Resource::resourceName)
                .filter(name -> access.allows(DESCRIBE_CONFIGS, ResourceType.TOPIC, name))
                .filter(metadata.view().topics()::containsKey)
                .distinct()
                .toList();
        try {
            Map<String, Map<String, String>> stored = topics.isEmpty() ? Map.of() : store.readTopics(topics);
            return new DescribeConfigsResponse()
                    .results(request.resources().stream()
                            .map(asked -> answer(request, asked, stored, access))
                            .toList());
        } catch (ZkException e) {
            return refuseAll(request, e.asRefusal());
        }
    }

    private Resource answer(
            DescribeConfigsRequest request,
            DescribeConfigsRequest.Resource asked,
            Map<String, Map<String, String>> topics,
            Access access) {
        List<String> keys = asked.configurationKeys();
        ConfigResource resource = ConfigResources.of(asked.resourceType(), asked.resourceName());
        try {
            ConfigResources.check(resource, brokerId, access, DESCRIBE_CONFIGS);
            return resultFor(asked)
                    .configs(settingsOf(resource, topics).stream()
                            .filter(setting -> keys == null || keys.isEmpty() || keys.contains(setting.name()))
                            .map(setting -> entry(request, setting))
                            .toList());
        } catch (RefusedException e) {
            return refusal(asked, e);
        } catch (ConfigException e) {
            return resultFor(asked).errorCode(ErrorCode.INVALID_REQUEST).errorMessage(e.getMessage());
        }
    }

    private List<DescribedSetting> settingsOf(ConfigResource resource, Map<String, Map<String, String>> topics) {

        if (resource.type() == ConfigResource.Type.BROKER_LOGGER) {
            return DescribedSetting.ofLoggers();
        }
        if (resource.type() == ConfigResource.Type.BROKER) {
            return resource.isDefault()
                    ? DescribedSetting.ofClusterDefaults(config)
                    : DescribedSetting.ofBroker(config, brokerId);
        }
        Map<String, String> overrides = topics.get(resource.name());
        if (overrides == null) {
            throw new RefusedException(
                    ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, "Topic '" + resource.name() + "' does not exist.");
        }
        return DescribedSetting.ofTopic(config, overrides);
    }

    private static Config entry(DescribeConfigsRequest request, DescribedSetting described) {
        Config entry = new Config()
                .name(described.name())
                .value(described.value())
                .readOnly(described.access() == DescribedSetting.Access.READ_ONLY)
                .isSensitive(described.access() == DescribedSetting.Access.HIDDEN)
                .isDefault(described.source() == ConfigSource.DEFAULT)
                .configSource(described.source().wireId())
                .configType(described.type().wireId())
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

    private static DescribeConfigsResponse refuseAll(DescribeConfigsRequest request, RefusedException reason) {
        return new DescribeConfigsResponse()
                .results(request.resources().stream()
                        .map(asked -> refusal(asked, reason))
                        .toList());
    }

    private static Resource refusal(DescribeConfigsRequest.Resource asked, RefusedException reason) {
        return resultFor(asked).errorCode(reason.error()).errorMessage(reason.explanation());
    }

    private static Resource resultFor(DescribeConfigsRequest.Resource asked) {
        return new Resource().resourceType(asked.resourceType()).resourceName(asked.resourceName());
    }
}
