package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitResponse;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.group.GroupCoordinator;
import dev.odradek.server.network.RequestContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** Stores the offsets that pass their checks as one batch, and answers once that is replicated. */
final class OffsetCommitHandler implements ApiHandler<OffsetCommitRequest, OffsetCommitResponse> {
    /** For a time, this means the broker's choice. */
    private static final long UNSET = -1;

    private final GroupCoordinator groups;
    private final ZooKeeperOffsets inZooKeeper;
    private final OffsetCheck offsets;

    OffsetCommitHandler(GroupCoordinator groups, ZooKeeperOffsets inZooKeeper, OffsetCheck offsets) {
        this.groups = groups;
        this.inZooKeeper = inZooKeeper;
        this.offsets = offsets;
    }

    @Override
    public ApiKey api() {
        return ApiKey.OFFSET_COMMIT;
    }

    @Override
    public Permission permission(OffsetCommitRequest request, int version) {
        return Permission.onGroup(READ, request.groupId());
    }

    @Override
    public CompletableFuture<OffsetCommitResponse> handle(OffsetCommitRequest request, RequestContext context) {
        long nowMs = System.currentTimeMillis();
        Map<TopicPartition, OffsetCommitValue> values = new LinkedHashMap<>();
        OffsetCommitResponse response = respond(
                request,
                (id, partition) -> offsets.admit(
                        context.access(), id, toValue(partition, request.retentionTimeMs(), nowMs), values));
        CompletableFuture<ErrorCode> stored =
                context.version() == 0 ? inZooKeeper.commit(request.groupId(), values) : groups.commit(request, values);
        return stored.thenApply(outcome -> withOutcome(response, outcome));
    }

    @Override
    public OffsetCommitResponse refuse(OffsetCommitRequest request, ErrorCode error, int version) {
        return respond(request, (id, partition) -> error);
    }

    private static OffsetCommitValue toValue(OffsetCommitRequest.Partition partition, long retentionMs, long nowMs) {
        return new OffsetCommitValue()
                .offset(partition.committedOffset())
                .leaderEpoch(partition.committedLeaderEpoch())
                .metadata(Objects.requireNonNullElse(partition.committedMetadata(), ""))
                .commitTimestamp(partition.commitTimestamp() == UNSET ? nowMs : partition.commitTimestamp())
                .expireTimestamp(retentionMs == UNSET ? UNSET : nowMs + Math.min(retentionMs, Long.MAX_VALUE - nowMs));
    }

    private static OffsetCommitResponse respond(
            OffsetCommitRequest request,
            BiFunction<TopicPartition, OffsetCommitRequest.Partition, ErrorCode> errorFor) {
        OffsetCommitResponse response = new OffsetCommitResponse();
        for (OffsetCommitRequest.Topic topic : request.topics()) {
            OffsetCommitResponse.Topic answer = new OffsetCommitResponse.Topic().name(topic.name());
            for (OffsetCommitRequest.Partition partition : topic.partitions()) {
                TopicPartition id = new TopicPartition(topic.name(), partition.partitionIndex());
                answer.partitions()
                        .add(new OffsetCommitResponse.Partition()
                                .partitionIndex(id.partition())
                                .errorCode(errorFor.apply(id, partition)));
            }
            response.topics().add(answer);
        }
        return response;
    }

    private static OffsetCommitResponse withOutcome(OffsetCommitResponse response, ErrorCode outcome) {
        for (OffsetCommitResponse.Topic topic : response.topics()) {
            for (OffsetCommitResponse.Partition partition : topic.partitions()) {
                if (partition.errorCode() == ErrorCode.NONE) {
                    partition.errorCode(outcome);
                }
            }
        }
        return response;
    }
}
