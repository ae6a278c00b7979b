package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.ListGroupsResponse;
import dev.odradek.protocol.message.OffsetCommitRequest;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.protocol.message.OffsetFetchRequest;
import dev.odradek.protocol.message.OffsetFetchResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import dev.odradek.protocol.message.SyncGroupResponse;
import dev.odradek.protocol.message.TxnOffsetCommitRequest;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.GroupKeys;
import dev.odradek.server.coordinator.CoordinatorRuntime;
import dev.odradek.server.coordinator.Scheduler;
import dev.odradek.server.coordinator.VerifiedProducer;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.metadata.TopicNames;
import dev.odradek.server.replication.LeadershipListener;
import dev.odradek.server.replication.LedPartition;
import dev.odradek.server.replication.TransactionCheck;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves the groups whose partition of {@code __consumer_offsets} this broker leads; it must hear of the leadership of
 * that topic. Thread-safe, and no request blocks its caller. Answers fail as {@link CoordinatorRuntime#submit} says.
 */
public final class GroupCoordinator implements LeadershipListener, AutoCloseable {
    private final MetadataCache metadata;
    private final DeletedPartitions deletedPartitions;
    private final CoordinatorRuntime<GroupShard> runtime;

    public GroupCoordinator(BrokerConfig config, MetadataCache metadata, Function<String, Scheduler> threads) {
        GroupRules rules = GroupRules.of(config);
        OffsetExpiry expiry = OffsetExpiry.of(config);
        this.metadata = metadata;
        this.deletedPartitions = new DeletedPartitions(metadata);
        this.runtime = new CoordinatorRuntime<>(
                "group-coordinator",
                threads,
                config.get(GroupKeys.OFFSETS_COMMIT_TIMEOUT_MS),
                tenure -> new GroupShard(rules, expiry, deletedPartitions, tenure));
    }

    public CompletableFuture<JoinGroupResponse> join(Joiner joiner) {
        return submitNamed(joiner.request().groupId(), (shard, answer) -> shard.join(joiner, answer::complete));
    }

    public CompletableFuture<SyncGroupResponse> sync(SyncGroupRequest request) {
        return submitNamed(request.groupId(), (shard, answer) -> shard.sync(request, answer::complete));
    }

    public CompletableFuture<ErrorCode> heartbeat(HeartbeatRequest request) {
        return submitNamed(request.groupId(), (shard, answer) -> answer.complete(shard.heartbeat(request)));
    }

    public CompletableFuture<LeaveGroupResponse> leave(String groupId, List<LeaveGroupRequest.Member> leavers) {
        return submitNamed(
                groupId,
                (shard, answer) ->
                        shard.handle(groupId, (group, nowMs) -> group.leave(leavers, answer::complete, nowMs)));
    }

    /** Stores all of {@code values} or none, if the member named in {@code sender} may commit. Takes over the map. */
    public CompletableFuture<ErrorCode> commit(
            OffsetCommitRequest sender, Map<TopicPartition, OffsetCommitValue> values) {
        return submit(sender.groupId(), (shard, answer) -> shard.commit(sender, values, answer::complete));
    }

    /**
     * As {@link #commit}, but the offsets wait for the transaction's marker. They are written only into a transaction
     * that is open and includes the group's partition, since no marker would follow any other write.
     */
    public CompletableFuture<ErrorCode> commitInTransaction(
            TxnOffsetCommitRequest sender, Map<TopicPartition, OffsetCommitValue> values, TransactionCheck check) {
        record Before(GroupShard shard, long endOffset) {}
        TopicPartition partition =
                CoordinatorRuntime.partitionOf(TopicNames.CONSUMER_OFFSETS, sender.groupId(), metadata.view());
        if (partition == null) {
            return refused(ErrorCode.NOT_COORDINATOR);
        }
        CompletableFuture<Before> noted = runtime.submit(
                partition.partition(), (shard, answer) -> answer.complete(new Before(shard, shard.endOffset())));
        return noted.thenCompose(before -> verify(sender, partition, check)
                .thenCompose(verified -> runtime.submit(partition.partition(), (shard, answer) -> {
                    // Under another leader in between, the log may have been cut below the noted end.
                    if (!shard.equals(before.shard)) {
                        throw new RefusedException(ErrorCode.NOT_COORDINATOR);
                    }
                    var producer = new VerifiedProducer(sender.producerId(), sender.producerEpoch(), before.endOffset);
                    shard.commitInTransaction(sender, producer, values, answer::complete);
                })));
    }

    /** A passing trouble of the transaction coordinator must not send the producer looking for the group's. */
    private static CompletableFuture<?> verify(
            TxnOffsetCommitRequest sender, TopicPartition partition, TransactionCheck check) {
        return check.verify(sender.transactionalId(), sender.producerId(), sender.producerEpoch(), partition)
                .exceptionallyCompose(failure -> {
                    RefusedException refusal = RefusedException.in(failure);
                    return refusal != null && refusal.error().isRetriable()
                            ? refused(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS)
                            : CompletableFuture.failedFuture(failure);
                });
    }

    /** Ends a producer's transaction in a partition of the offsets topic, once its marker is replicated. */
    public CompletableFuture<?> onMarker(TopicPartition partition, long producerId, boolean commit, long markerOffset) {
        return runtime.onMarker(partition.partition(), producerId, commit, markerOffset);
    }

    /** Null asks for every offset of the group. {@code requireStable} withholds those that a transaction may replace. */
    public CompletableFuture<List<OffsetFetchResponse.Topic>> fetchOffsets(
            String groupId, @Nullable List<OffsetFetchRequest.Topic> wanted, boolean requireStable) {
        return submit(
                groupId,
                (shard, answer) -> answer.complete(shard.offsets()
                        .listing(groupId, requireStable, metadata::topicIdOf)
                        .select(wanted)));
    }

    public CompletableFuture<List<ListGroupsResponse.Group>> list() {
        return runtime.askEveryShard(shard -> shard.upkeep().list())
                .thenApply(lists -> lists.stream().flatMap(List::stream).toList());
    }

    public GroupCensus census() {
        return new GroupCensus(runtime);
    }

    public CompletableFuture<DescribeGroupsResponse.Group> describe(String groupId) {
        return submit(groupId, (shard, answer) -> answer.complete(shard.upkeep().describe(groupId)));
    }

    public CompletableFuture<ErrorCode> delete(String groupId) {
        return submit(groupId, (shard, answer) -> shard.upkeep().delete(groupId, answer::complete));
    }

    /** Yields the partitions that keep their offset because a member reads their topic. */
    public CompletableFuture<Set<TopicPartition>> deleteOffsets(String groupId, Set<TopicPartition> partitions) {
        return submitNamed(groupId, (shard, answer) -> shard.upkeep().deleteOffsets(groupId, partitions, answer));
    }

    /** Erases their offsets, at which a group would otherwise resume in a new topic of the same name. */
    public void onPartitionsDeleted(Set<TopicPartition> deleted) {
        deletedPartitions.add(deleted);
        runtime.forEachShard(shard -> shard.offsets().forget(deleted::contains));
    }

    @Override
    public void onElected(LedPartition partition) {
        runtime.onElected(partition);
    }

    @Override
    public void onResigned(TopicPartition partition) {
        runtime.onResigned(partition);
    }

    @Override
    public void close() {
        runtime.close();
    }

    /** The group with no name may have offsets, as old clients expect, but no members. */
    private <R> CompletableFuture<R> submitNamed(
            String groupId, BiConsumer<GroupShard, CompletableFuture<R>> operation) {
        return groupId.isEmpty() ? refused(ErrorCode.INVALID_GROUP_ID) : submit(groupId, operation);
    }

    private <R> CompletableFuture<R> submit(String groupId, BiConsumer<GroupShard, CompletableFuture<R>> operation) {
        TopicPartition partition =
                CoordinatorRuntime.partitionOf(TopicNames.CONSUMER_OFFSETS, groupId, metadata.view());
        return partition == null
                ? refused(ErrorCode.NOT_COORDINATOR)
                : runtime.submit(partition.partition(), operation);
    }

    private static <R> CompletableFuture<R> refused(ErrorCode error) {
        return CompletableFuture.failedFuture(new RefusedException(error));
    }
}
