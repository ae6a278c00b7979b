package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.CLUSTER_ACTION;
import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetForLeaderEpochRequest;
import dev.odradek.protocol.message.OffsetForLeaderEpochResponse;
import dev.odradek.protocol.message.OffsetForLeaderEpochResponse.Partition;
import dev.odradek.protocol.message.OffsetForLeaderEpochResponse.Topic;
import dev.odradek.server.auth.Access;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.log.EpochEnd;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.Leadership;
import dev.odradek.server.replication.Replicas;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Tells a consumer or a follower where an epoch ends here, so that it can tell whether it has read past that. */
record OffsetForLeaderEpochHandler(Replicas replicas)
        implements ApiHandler<OffsetForLeaderEpochRequest, OffsetForLeaderEpochResponse> {

    @Override
    public ApiKey api() {
        return ApiKey.OFFSET_FOR_LEADER_EPOCH;
    }

    @Override
    public Permission permission(OffsetForLeaderEpochRequest request, int version) {
        return Permission.BY_ENTRY;
    }

    @Override
    public boolean claimsBroker(OffsetForLeaderEpochRequest request, RequestContext context) {
        return request.replicaId() >= 0;
    }

    @Override
    public CompletableFuture<OffsetForLeaderEpochResponse> handle(
            OffsetForLeaderEpochRequest request, RequestContext context) {
        return CompletableFuture.completedFuture(
                answerEach(request, (id, asked) -> lookUp(id, asked, context.access())));
    }

    private Partition lookUp(TopicPartition id, OffsetForLeaderEpochRequest.Partition asked, Access access) {
        try {
            if (!access.allowsOnCluster(CLUSTER_ACTION)) {
                access.require(DESCRIBE, ResourceType.TOPIC, id.topic());
            }
            Leadership leadership = replicas.require(id).leadership(asked.currentLeaderEpoch());
            EpochEnd end = leadership.log().endOfEpoch(asked.leaderEpoch());
            leadership.requireCurrent();
            return new Partition().leaderEpoch(end.epoch()).endOffset(end.endOffset());
        } catch (RefusedException e) {
            return new Partition().errorCode(e.error());
        }
    }

    @Override
    public OffsetForLeaderEpochResponse refuse(OffsetForLeaderEpochRequest request, ErrorCode error, int version) {
        return answerEach(request, (id, asked) -> new Partition().errorCode(error));
    }

    private static OffsetForLeaderEpochResponse answerEach(
            OffsetForLeaderEpochRequest request,
            BiFunction<TopicPartition, OffsetForLeaderEpochRequest.Partition, Partition> answer) {
        return new OffsetForLeaderEpochResponse()
                .topics(request.topics().stream()
                        .map(topic -> new Topic()
                                .topic(topic.topic())
                                .partitions(topic.partitions().stream()
                                        .map(asked -> answer.apply(
                                                        new TopicPartition(topic.topic(), asked.partition()), asked)
                                                .partition(asked.partition()))
                                        .toList()))
                        .toList());
    }
}
