package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.Uuid;
import dev.odradek.common.errors.ApiException;
import dev.odradek.network.Connection;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.CreatePartitionsRequest;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.CreateTopicsResponse;
import dev.odradek.protocol.message.DeleteTopicsRequest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call that changes topics. It goes to the controller, and follows it when it moves. */
final class TopicChanges {

    private final ClusterLinks links;
    private final ControllerCall call;

    private record Answer<V>(
            String topic,
            ErrorCode error,
            @Nullable String message,
            @Nullable V value) {}

    private interface Exchange<V> {
        CompletableFuture<List<Answer<V>>> send(Connection controller, Set<String> topics);
    }

    TopicChanges(ClusterLinks links, Deadline deadline) {
        this.links = links;
        this.call = new ControllerCall(links, deadline);
    }

    Map<String, CompletableFuture<CreateTopicsResponse.Topic>> create(
            Collection<NewTopic> topics, boolean validateOnly) {
        Map<String, CreateTopicsRequest.Topic> wanted = new LinkedHashMap<>();
        topics.forEach(topic -> wanted.putIfAbsent(topic.name(), topic.toRequest()));
        return atController("creating topics", wanted.keySet(), (controller, names) -> {
            CreateTopicsRequest request = new CreateTopicsRequest()
                    .topics(names.stream().map(wanted::get).toList())
                    .timeoutMs(call.brokerTimeoutMs())
                    .validateOnly(validateOnly);
            return call.send(controller, request)
                    .thenApply(response -> response.topics().stream()
                            .map(topic -> new Answer<>(topic.name(), topic.errorCode(), topic.errorMessage(), topic))
                            .toList());
        });
    }

    Map<String, CompletableFuture<Void>> delete(Collection<String> topics) {
        return atController("deleting topics", topics, (controller, names) -> {
            // Each version has one of the two lists.
            DeleteTopicsRequest request = new DeleteTopicsRequest()
                    .topicNames(List.copyOf(names))
                    .topics(names.stream()
                            .map(name -> new DeleteTopicsRequest.Topic().name(name))
                            .toList())
                    .timeoutMs(call.brokerTimeoutMs());
            return call.send(controller, request)
                    .thenApply(response -> response.responses().stream()
                            .map(topic -> new Answer<Void>(
                                    String.valueOf(topic.name()), topic.errorCode(), topic.errorMessage(), null))
                            .toList());
        });
    }

    Map<Uuid, CompletableFuture<Void>> deleteIds(Collection<Uuid> ids) {
        Map<Uuid, CompletableFuture<Void>> results = new LinkedHashMap<>();
        this.<Void>atController(
                        "deleting topics", ids.stream().map(Uuid::toString).toList(), (controller, open) -> {
                            DeleteTopicsRequest request = new DeleteTopicsRequest()
                                    .topics(open.stream()
                                            .map(id -> new DeleteTopicsRequest.Topic().topicId(Uuid.fromString(id)))
                                            .toList())
                                    .timeoutMs(call.brokerTimeoutMs());
                            return call.send(controller, request)
                                    .thenApply(response -> response.responses().stream()
                                            .map(topic -> new Answer<Void>(
                                                    topic.topicId().toString(),
                                                    topic.errorCode(),
                                                    topic.errorMessage(),
                                                    null))
                                            .toList());
                        })
                .forEach((id, result) -> results.put(Uuid.fromString(id), result));
        return results;
    }

    Map<String, CompletableFuture<Void>> grow(Map<String, NewPartitions> wanted, boolean validateOnly) {
        return atController("adding partitions", wanted.keySet(), (controller, names) -> {
            CreatePartitionsRequest request = new CreatePartitionsRequest()
                    .topics(names.stream()
                            .map(name -> requireNonNull(wanted.get(name)).toRequest(name))
                            .toList())
                    .timeoutMs(call.brokerTimeoutMs())
                    .validateOnly(validateOnly);
            return call.send(controller, request)
                    .thenApply(response -> response.results().stream()
                            .map(topic -> new Answer<Void>(topic.name(), topic.errorCode(), topic.errorMessage(), null))
                            .toList());
        });
    }

    private <V> Map<String, CompletableFuture<V>> atController(
            String doing, Collection<String> topics, Exchange<V> exchange) {
        return links.loop()
                .retryEach(
                        doing,
                        call.deadline(),
                        topics,
                        open -> call.attempt(connection -> exchange.send(connection, open.keySet()))
                                .thenAccept(answers -> settle(answers, open)));
    }

    private <V> void settle(List<Answer<V>> answers, Map<String, CompletableFuture<V>> open) {
        ApiException again = null;
        for (Answer<V> answer : answers) {
            CompletableFuture<V> result = requireNonNull(open.get(answer.topic), "an answer about another topic");
            if (answer.error == ErrorCode.NONE) {
                result.complete(answer.value);
                continue;
            }
            ApiException failure = Errors.ofTopic(answer.error, String.valueOf(answer.topic), answer.message);
            if (answer.error == ErrorCode.NOT_CONTROLLER || answer.error == ErrorCode.THROTTLING_QUOTA_EXCEEDED) {
                again = failure;
            } else {
                result.completeExceptionally(failure);
            }
        }
        if (again != null) {
            links.preferAnotherBroker();
            throw again;
        }
    }
}
