package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.ALTER;
import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterPartitionReassignmentsRequest;
import dev.odradek.protocol.message.AlterPartitionReassignmentsResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.Outcome;
import dev.odradek.server.network.RequestContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Starts, replaces and cancels moves. It answers once the brokers know of them, and does not wait for their end. */
record AlterPartitionReassignmentsHandler(Controller controller)
        implements ApiHandler<AlterPartitionReassignmentsRequest, AlterPartitionReassignmentsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.ALTER_PARTITION_REASSIGNMENTS;
    }

    @Override
    public Permission permission(AlterPartitionReassignmentsRequest request, int version) {
        return Permission.onCluster(ALTER);
    }

    @Override
    public CompletableFuture<AlterPartitionReassignmentsResponse> handle(
            AlterPartitionReassignmentsRequest request, RequestContext context) {
        return controller.reassign(targetsIn(request)).thenApply(AlterPartitionReassignmentsHandler::answer);
    }

    @Override
    public AlterPartitionReassignmentsResponse refuse(
            AlterPartitionReassignmentsRequest request, ErrorCode error, int version) {
        Map<TopicPartition, Outcome> outcomes = new LinkedHashMap<>();
        targetsIn(request).keySet().forEach(id -> outcomes.put(id, new Outcome(error, null)));
        return answer(outcomes).errorCode(error);
    }

    private static Map<TopicPartition, Optional<List<Integer>>> targetsIn(AlterPartitionReassignmentsRequest request) {
        Map<TopicPartition, Optional<List<Integer>>> targets = new LinkedHashMap<>();
        for (AlterPartitionReassignmentsRequest.Topic topic : request.topics()) {
            for (AlterPartitionReassignmentsRequest.Partition move : topic.partitions()) {
                targets.put(
                        new TopicPartition(topic.name(), move.partitionIndex()),
                        Optional.ofNullable(move.replicas()).map(List::copyOf));
            }
        }
        return targets;
    }

    private static AlterPartitionReassignmentsResponse answer(Map<TopicPartition, Outcome> outcomes) {
        return new AlterPartitionReassignmentsResponse()
                .errorMessage(null)
                .responses(ByTopic.group(
                        outcomes.keySet(),
                        id -> answer(id, requireNonNull(outcomes.get(id))),
                        (topic, answers) -> new AlterPartitionReassignmentsResponse.Topic()
                                .name(topic)
                                .partitions(answers)));
    }

    private static AlterPartitionReassignmentsResponse.Partition answer(TopicPartition id, Outcome outcome) {
        return new AlterPartitionReassignmentsResponse.Partition()
                .partitionIndex(id.partition())
                .errorCode(outcome.error())
                .errorMessage(outcome.message());
    }
}
