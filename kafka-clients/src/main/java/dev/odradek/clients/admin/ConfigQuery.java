package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DescribeConfigsRequest;
import dev.odradek.protocol.message.DescribeConfigsResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** One call that reads settings. Any broker knows those of a topic, but only a broker itself knows its own. */
final class ConfigQuery {
    private final ClusterLinks links;
    private final boolean withSynonyms;
    private final boolean withDocumentation;

    ConfigQuery(ClusterLinks links, boolean withSynonyms, boolean withDocumentation) {
        this.links = links;
        this.withSynonyms = withSynonyms;
        this.withDocumentation = withDocumentation;
    }

    Map<ConfigResource, CompletableFuture<Config>> describe(Collection<ConfigResource> resources, Deadline deadline) {
        Map<String, List<ConfigResource>> byBroker = resources.stream()
                .collect(Collectors.groupingBy(
                        resource -> resource.type() == ConfigResource.Type.BROKER ? resource.name() : ""));
        Map<ConfigResource, CompletableFuture<Config>> results = new HashMap<>();
        byBroker.forEach((broker, asked) -> results.putAll(links.loop()
                .retryEach(
                        "describing settings",
                        deadline,
                        asked,
                        open -> send(broker, request(open.keySet())).thenAccept(response -> settle(response, open)))));
        return results;
    }

    private DescribeConfigsRequest request(Collection<ConfigResource> resources) {
        return new DescribeConfigsRequest()
                .includeSynonyms(withSynonyms)
                .includeDocumentation(withDocumentation)
                .resources(resources.stream()
                        .map(resource -> new DescribeConfigsRequest.Resource()
                                .resourceType(resource.type().id())
                                .resourceName(resource.name())
                                .configurationKeys(null))
                        .toList());
    }

    private CompletableFuture<DescribeConfigsResponse> send(String brokerId, DescribeConfigsRequest request) {
        if (brokerId.isEmpty()) {
            return links.askAny(connection -> connection.send(request, links.requestTimeoutMs()));
        }
        return links.sendToBroker(brokerId, request);
    }

    private static void settle(DescribeConfigsResponse response, Map<ConfigResource, CompletableFuture<Config>> open) {
        for (DescribeConfigsResponse.Resource answer : response.results()) {
            ConfigResource.Type type = answer.resourceType() == ConfigResource.Type.TOPIC.id()
                    ? ConfigResource.Type.TOPIC
                    : ConfigResource.Type.BROKER;
            CompletableFuture<Config> result = requireNonNull(
                    open.get(new ConfigResource(type, answer.resourceName())), "an answer about another resource");
            if (answer.errorCode() == ErrorCode.NONE) {
                result.complete(new Config(
                        answer.configs().stream().map(ConfigEntry::of).toList()));
            } else {
                result.completeExceptionally(
                        Errors.of(answer.errorCode(), answer.resourceName(), answer.errorMessage()));
            }
        }
    }
}
