package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.AlterConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsResponse;
import dev.odradek.protocol.message.IncrementalAlterConfigsRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call that reads or changes settings. Any broker serves those of a topic, but only a broker itself its own. */
record ConfigCalls(ClusterLinks links, Deadline deadline) {
    private static final String ANY_BROKER = "";

    private record Answer<V>(
            int type,
            String name,
            ErrorCode error,
            @Nullable String message,
            @Nullable V value) {}

    Map<ConfigResource, CompletableFuture<Config>> describe(
            Collection<ConfigResource> resources, DescribeConfigsOptions options) {
        return call(
                "describing settings",
                resources,
                open -> new DescribeConfigsRequest()
                        .includeSynonyms(options.includeSynonyms())
                        .includeDocumentation(options.includeDocumentation())
                        .resources(open.map(ConfigCalls::question).toList()),
                response -> response.results().stream().map(ConfigCalls::description));
    }

    Map<ConfigResource, CompletableFuture<Void>> replace(Map<ConfigResource, Config> configs, boolean validateOnly) {
        return call(
                "replacing settings",
                configs.keySet(),
                open -> new AlterConfigsRequest()
                        .validateOnly(validateOnly)
                        .resources(open.map(resource -> replacement(resource, requireNonNull(configs.get(resource))))
                                .toList()),
                response -> response.responses().stream()
                        .map(it -> new Answer<Void>(
                                it.resourceType(), it.resourceName(), it.errorCode(), it.errorMessage(), null)));
    }

    Map<ConfigResource, CompletableFuture<Void>> alter(
            Map<ConfigResource, Collection<AlterConfigOp>> changes, boolean validateOnly) {
        return call(
                "altering settings",
                changes.keySet(),
                open -> new IncrementalAlterConfigsRequest()
                        .validateOnly(validateOnly)
                        .resources(open.map(resource -> alteration(resource, requireNonNull(changes.get(resource))))
                                .toList()),
                response -> response.responses().stream()
                        .map(it -> new Answer<Void>(
                                it.resourceType(), it.resourceName(), it.errorCode(), it.errorMessage(), null)));
    }

    private static DescribeConfigsRequest.Resource question(ConfigResource resource) {
        return new DescribeConfigsRequest.Resource()
                .resourceType(resource.type().id())
                .resourceName(resource.name())
                .configurationKeys(null);
    }

    private static Answer<Config> description(DescribeConfigsResponse.Resource answer) {
        Config config =
                new Config(answer.configs().stream().map(ConfigEntry::of).toList());
        return new Answer<>(
                answer.resourceType(), answer.resourceName(), answer.errorCode(), answer.errorMessage(), config);
    }

    private static AlterConfigsRequest.Resource replacement(ConfigResource resource, Config config) {
        return new AlterConfigsRequest.Resource()
                .resourceType(resource.type().id())
                .resourceName(resource.name())
                .configs(config.entries().stream()
                        .map(entry -> new AlterConfigsRequest.Config()
                                .name(entry.name())
                                .value(entry.value()))
                        .toList());
    }

    private static IncrementalAlterConfigsRequest.Resource alteration(
            ConfigResource resource, Collection<AlterConfigOp> operations) {
        return new IncrementalAlterConfigsRequest.Resource()
                .resourceType(resource.type().id())
                .resourceName(resource.name())
                .configs(operations.stream()
                        .map(operation -> new IncrementalAlterConfigsRequest.Config()
                                .name(operation.configEntry().name())
                                .value(operation.configEntry().value())
                                .configOperation(operation.opType().id()))
                        .toList());
    }

    private <R extends Message, V> Map<ConfigResource, CompletableFuture<V>> call(
            String doing,
            Collection<ConfigResource> resources,
            Function<Stream<ConfigResource>, Request<R>> request,
            Function<R, Stream<Answer<V>>> answers) {
        Map<String, List<ConfigResource>> byBroker = resources.stream()
                .collect(Collectors.groupingBy(
                        resource -> resource.type() == ConfigResource.Type.TOPIC ? ANY_BROKER : resource.name()));
        Map<ConfigResource, CompletableFuture<V>> results = new HashMap<>();
        byBroker.forEach((broker, asked) -> results.putAll(links.loop()
                .<ConfigResource, V>retryEach(
                        doing,
                        deadline,
                        asked,
                        open -> send(broker, request.apply(open.keySet().stream()))
                                .thenAccept(response -> answers.apply(response).forEach(it -> settle(it, open))))));
        return results;
    }

    private <R extends Message> CompletableFuture<R> send(String brokerId, Request<R> request) {
        return brokerId.equals(ANY_BROKER) ? links.sendToAny(request) : links.sendToBroker(brokerId, request);
    }

    private static <V> void settle(Answer<V> answer, Map<ConfigResource, CompletableFuture<V>> open) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.forId((byte) answer.type), answer.name);
        CompletableFuture<V> result = requireNonNull(open.get(resource), "an answer about another resource");
        if (answer.error == ErrorCode.NONE) {
            result.complete(answer.value);
        } else {
            result.completeExceptionally(
                    answer.error == ErrorCode.TOPIC_AUTHORIZATION_FAILED
                            ? Errors.ofTopic(answer.error, answer.name, null)
                            : Errors.of(answer.error, answer.name, answer.message));
        }
    }
}
