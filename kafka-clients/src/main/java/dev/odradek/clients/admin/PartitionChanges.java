package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.AlterPartitionReassignmentsRequest;
import dev.odradek.protocol.message.AlterPartitionReassignmentsResponse;
import dev.odradek.protocol.message.ElectLeadersRequest;
import dev.odradek.protocol.message.ElectLeadersResponse;
import dev.odradek.protocol.message.ListPartitionReassignmentsRequest;
import dev.odradek.protocol.message.ListPartitionReassignmentsResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One call about where partitions are and who leads them. It goes to the controller, and follows it when it moves. */
final class PartitionChanges {
    private final ControllerCall call;

    PartitionChanges(ClusterLinks links, Deadline deadline) {
        this.call = new ControllerCall(links, deadline);
    }

    Map<TopicPartition, CompletableFuture<Void>> reassign(
            Map<TopicPartition, Optional<NewPartitionReassignment>> targets) {
        List<AlterPartitionReassignmentsRequest.Topic> topics = ByTopic.group(
                targets.keySet(),
                id -> new AlterPartitionReassignmentsRequest.Partition()
                        .partitionIndex(id.partition())
                        .replicas(requireNonNull(targets.get(id))
                                .map(NewPartitionReassignment::targetReplicas)
                                .orElse(null)),
                (topic, entries) -> new AlterPartitionReassignmentsRequest.Topic()
                        .name(topic)
                        .partitions(entries));
        return call.links()
                .loop()
                .retryEach(
                        "reassigning partitions",
                        call.deadline(),
                        targets.keySet(),
                        open -> send(timeoutMs -> new AlterPartitionReassignmentsRequest()
                                        .timeoutMs(timeoutMs)
                                        .topics(topics))
                                .thenAccept(response -> settle(response, open)));
    }

    private void settle(
            AlterPartitionReassignmentsResponse response, Map<TopicPartition, CompletableFuture<Void>> open) {
        call.check(response.errorCode(), response.errorMessage());
        for (AlterPartitionReassignmentsResponse.Topic topic : response.responses()) {
            for (AlterPartitionReassignmentsResponse.Partition answer : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), answer.partitionIndex());
                CompletableFuture<Void> result = requireNonNull(open.get(id), "an answer about another partition");
                failure(id, answer.errorCode(), answer.errorMessage())
                        .ifPresentOrElse(result::completeExceptionally, () -> result.complete(null));
            }
        }
    }

    CompletableFuture<ListPartitionReassignmentsResponse> list(@Nullable Set<TopicPartition> partitions) {
        List<ListPartitionReassignmentsRequest.Topic> topics = partitions == null
                ? null
                : ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) -> new ListPartitionReassignmentsRequest.Topic()
                                .name(topic)
                                .partitionIndexes(indexes));
        return call.links()
                .loop()
                .retry(
                        "listing reassignments",
                        call.deadline(),
                        () -> send(timeoutMs -> new ListPartitionReassignmentsRequest()
                                        .timeoutMs(timeoutMs)
                                        .topics(topics))
                                .thenApply(response -> {
                                    call.check(response.errorCode(), response.errorMessage());
                                    return response;
                                }));
    }

    CompletableFuture<Map<TopicPartition, Optional<Throwable>>> elect(
            ElectionType type, @Nullable Set<TopicPartition> partitions) {
        List<ElectLeadersRequest.Topic> topics = partitions == null
                ? null
                : ByTopic.group(
                        partitions,
                        TopicPartition::partition,
                        (topic, indexes) ->
                                new ElectLeadersRequest.Topic().topic(topic).partitions(indexes));
        return call.links()
                .loop()
                .retry(
                        "electing leaders",
                        call.deadline(),
                        () -> send(timeoutMs -> new ElectLeadersRequest()
                                        .electionType(type.value)
                                        .topicPartitions(topics)
                                        .timeoutMs(timeoutMs))
                                .thenApply(this::outcomes));
    }

    private Map<TopicPartition, Optional<Throwable>> outcomes(ElectLeadersResponse response) {
        call.check(response.errorCode(), null);
        Map<TopicPartition, Optional<Throwable>> outcomes = new LinkedHashMap<>();
        for (ElectLeadersResponse.Topic topic : response.replicaElectionResults()) {
            for (ElectLeadersResponse.Partition answer : topic.partitionResult()) {
                if (answer.errorCode() == ErrorCode.NOT_CONTROLLER) {
                    // Apache Kafka says so for each partition, and not for the request.
                    call.check(answer.errorCode(), answer.errorMessage());
                }
                TopicPartition id = new TopicPartition(topic.topic(), answer.partitionId());
                outcomes.put(id, failure(id, answer.errorCode(), answer.errorMessage()));
            }
        }
        return outcomes;
    }

    private static Optional<Throwable> failure(TopicPartition id, ErrorCode error, @Nullable String message) {
        return error == ErrorCode.NONE ? Optional.empty() : Optional.of(Errors.of(error, "Partition " + id, message));
    }

    private <R extends Message> CompletableFuture<R> send(IntFunction<Request<R>> withTimeoutMs) {
        return call.attempt(controller -> call.send(controller, withTimeoutMs.apply(call.brokerTimeoutMs())));
    }
}
