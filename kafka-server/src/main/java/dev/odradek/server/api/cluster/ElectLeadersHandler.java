package dev.odradek.server.api.cluster;

import static dev.odradek.common.acl.AclOperation.ALTER;
import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.ElectionType;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.ElectLeadersRequest;
import dev.odradek.protocol.message.ElectLeadersResponse;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.controller.Controller;
import dev.odradek.server.controller.Outcome;
import dev.odradek.server.network.RequestContext;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Holds preferred or unclean elections. It answers once the brokers know the new leaders. */
record ElectLeadersHandler(Controller controller) implements ApiHandler<ElectLeadersRequest, ElectLeadersResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.ELECT_LEADERS;
    }

    @Override
    public Permission permission(ElectLeadersRequest request, int version) {
        return Permission.onCluster(ALTER);
    }

    @Override
    public CompletableFuture<ElectLeadersResponse> handle(ElectLeadersRequest request, RequestContext context) {
        return controller
                .electLeaders(typeIn(request), partitionsIn(request))
                .thenApply(outcomes -> answer(outcomes.keySet(), id -> requireNonNull(outcomes.get(id))));
    }

    @Override
    public ElectLeadersResponse refuse(ElectLeadersRequest request, ErrorCode error, int version) {
        List<TopicPartition> named = partitionsIn(request);
        return answer(named == null ? List.of() : named, id -> new Outcome(error, null))
                .errorCode(error);
    }

    private static ElectionType typeIn(ElectLeadersRequest request) {
        try {
            return ElectionType.valueOf((byte) request.electionType());
        } catch (IllegalArgumentException e) {
            throw new RefusedException(ErrorCode.INVALID_REQUEST);
        }
    }

    private static @Nullable List<TopicPartition> partitionsIn(ElectLeadersRequest request) {
        List<ElectLeadersRequest.Topic> topics = request.topicPartitions();
        return topics == null
                ? null
                : ByTopic.flatten(topics, ElectLeadersRequest.Topic::topic, ElectLeadersRequest.Topic::partitions);
    }

    private static ElectLeadersResponse answer(
            Collection<TopicPartition> partitions, Function<TopicPartition, Outcome> outcome) {
        return new ElectLeadersResponse()
                .replicaElectionResults(ByTopic.group(
                        partitions,
                        id -> new ElectLeadersResponse.Partition()
                                .partitionId(id.partition())
                                .errorCode(outcome.apply(id).error())
                                .errorMessage(outcome.apply(id).message()),
                        (topic, answers) ->
                                new ElectLeadersResponse.Topic().topic(topic).partitionResult(answers)));
    }
}
