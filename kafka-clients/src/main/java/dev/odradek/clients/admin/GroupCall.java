package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.OffsetMessages;
import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.GroupType;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.UnknownMemberIdException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Messages;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.WireReader;
import dev.odradek.protocol.message.ConsumerProtocolAssignment;
import dev.odradek.protocol.message.DeleteGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsRequest;
import dev.odradek.protocol.message.DescribeGroupsResponse;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import dev.odradek.protocol.message.OffsetCommitResponse;
import dev.odradek.protocol.message.OffsetDeleteRequest;
import dev.odradek.protocol.message.OffsetDeleteResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One call about one group. It goes to the group's coordinator, and follows it when it moves. */
final class GroupCall {
    private final ClusterLinks links;
    private final Deadline deadline;
    private final String groupId;
    private final CoordinatorLink coordinator;

    GroupCall(ClusterLinks links, Deadline deadline, String groupId) {
        this.links = links;
        this.deadline = deadline;
        this.groupId = requireNonNull(groupId, "a group needs an id");
        this.coordinator = new CoordinatorLink(links, groupId);
    }

    /** A group that has only offsets has no protocol type. */
    static boolean isOfConsumers(String protocolType) {
        return protocolType.isEmpty() || protocolType.equals("consumer");
    }

    CompletableFuture<ConsumerGroupDescription> describe(boolean withOperations) {
        return links.loop()
                .retry(
                        "describing a group",
                        deadline,
                        () -> coordinator
                                .located()
                                .thenCompose(node ->
                                        inspect(withOperations).thenApply(group -> toDescription(group, node))));
    }

    CompletableFuture<Void> delete() {
        DeleteGroupsRequest request = new DeleteGroupsRequest().groupsNames(List.of(groupId));
        return links.loop()
                .retry(
                        "deleting a group",
                        deadline,
                        () -> send(request)
                                .thenAccept(response -> coordinator.check(
                                        response.results().get(0).errorCode())));
    }

    @SuppressWarnings("NullAway") // Apache's client gives null for a partition without an offset.
    CompletableFuture<Map<TopicPartition, OffsetAndMetadata>> readOffsets(
            @Nullable List<TopicPartition> partitions, boolean requireStable) {
        return links.loop()
                .retry(
                        "reading a group's offsets",
                        deadline,
                        () -> OffsetMessages.fetch(coordinator, partitions, requireStable, links.requestTimeoutMs()))
                .thenApply(offsets -> {
                    if (partitions != null) {
                        partitions.forEach(partition -> offsets.putIfAbsent(partition, null));
                    }
                    return offsets;
                });
    }

    Map<TopicPartition, CompletableFuture<Void>> commit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        return links.loop().retryEach("changing a group's offsets", deadline, offsets.keySet(), open -> {
            Map<TopicPartition, OffsetAndMetadata> left = new HashMap<>(offsets);
            left.keySet().retainAll(open.keySet());
            return send(OffsetMessages.commit(groupId, left)).thenAccept(response -> {
                for (OffsetCommitResponse.Topic topic : response.topics()) {
                    for (OffsetCommitResponse.Partition answer : topic.partitions()) {
                        if (answer.errorCode() == ErrorCode.UNKNOWN_MEMBER_ID) {
                            throw new UnknownMemberIdException(
                                    "Group '" + groupId + "' has members. Stop them before changing its offsets");
                        }
                        settle(new TopicPartition(topic.name(), answer.partitionIndex()), answer.errorCode(), open);
                    }
                }
            });
        });
    }

    Map<TopicPartition, CompletableFuture<Void>> deleteOffsets(Set<TopicPartition> partitions) {
        return links.loop().retryEach("deleting a group's offsets", deadline, partitions, open -> {
            OffsetDeleteRequest request = new OffsetDeleteRequest()
                    .groupId(groupId)
                    .topics(ByTopic.group(
                            open.keySet(),
                            id -> new OffsetDeleteRequest.Partition().partitionIndex(id.partition()),
                            (topic, entries) ->
                                    new OffsetDeleteRequest.Topic().name(topic).partitions(entries)));
            return send(request).thenAccept(response -> {
                coordinator.check(response.errorCode());
                for (OffsetDeleteResponse.Topic topic : response.topics()) {
                    topic.partitions()
                            .forEach(answer -> settle(
                                    new TopicPartition(topic.name(), answer.partitionIndex()),
                                    answer.errorCode(),
                                    open));
                }
            });
        });
    }

    Map<MemberToRemove, CompletableFuture<Void>> remove(Set<MemberToRemove> members, String reason) {
        return links.loop().retryEach("removing members", deadline, members, open -> {
            Stream<LeaveGroupRequest.Member> leavers = open.keySet().stream()
                    .map(member -> new LeaveGroupRequest.Member().groupInstanceId(member.groupInstanceId()));
            return leave(leavers, reason)
                    .thenAccept(answers -> answers.forEach(answer -> settle(
                            new MemberToRemove(String.valueOf(answer.groupInstanceId())), answer.errorCode(), open)));
        });
    }

    /** A member that has left by itself meanwhile is no failure. */
    CompletableFuture<Void> removeAll(String reason) {
        return links.loop()
                .retry(
                        "removing members",
                        deadline,
                        () -> inspect(false)
                                .thenCompose(group -> leave(
                                        group.members().stream()
                                                .map(member ->
                                                        new LeaveGroupRequest.Member().memberId(member.memberId())),
                                        reason))
                                .thenAccept(answers -> answers.stream()
                                        .map(LeaveGroupResponse.Member::errorCode)
                                        .filter(error -> error != ErrorCode.UNKNOWN_MEMBER_ID)
                                        .forEach(coordinator::check)));
    }

    private CompletableFuture<List<LeaveGroupResponse.Member>> leave(
            Stream<LeaveGroupRequest.Member> leavers, String reason) {
        return send(new LeaveGroupRequest()
                        .groupId(groupId)
                        .members(leavers.map(leaver -> leaver.reason(reason)).toList()))
                .thenApply(response -> {
                    coordinator.check(response.errorCode());
                    return response.members();
                });
    }

    private CompletableFuture<DescribeGroupsResponse.Group> inspect(boolean withOperations) {
        return send(new DescribeGroupsRequest().groups(List.of(groupId)).includeAuthorizedOperations(withOperations))
                .thenApply(response -> {
                    DescribeGroupsResponse.Group group = response.groups().get(0);
                    coordinator.check(group.errorCode());
                    return group;
                });
    }

    private <R extends Message> CompletableFuture<R> send(Request<R> request) {
        return coordinator.send(request, links.requestTimeoutMs());
    }

    /** A passing error is the coordinator's and ends the try, but waiting does not bring a missing topic. */
    private <K> void settle(K key, ErrorCode error, Map<K, CompletableFuture<Void>> open) {
        CompletableFuture<Void> result = requireNonNull(open.get(key), "an answer to another question");
        if (error == ErrorCode.NONE) {
            result.complete(null);
        } else if (error.isRetriable() && error != ErrorCode.UNKNOWN_TOPIC_OR_PARTITION) {
            coordinator.check(error);
        } else {
            result.completeExceptionally(
                    error == ErrorCode.GROUP_AUTHORIZATION_FAILED ? coordinator.failure(error) : Errors.of(error, key));
        }
    }

    private static ConsumerGroupDescription toDescription(DescribeGroupsResponse.Group group, Node coordinator) {
        if (!isOfConsumers(group.protocolType())) {
            throw new ApiException("Group '" + group.groupId() + "' is not a consumer group: its protocol is '"
                    + group.protocolType() + "'");
        }
        List<MemberDescription> members = group.members().stream()
                .map(member -> new MemberDescription(
                        member.memberId(),
                        Optional.ofNullable(member.groupInstanceId()),
                        member.clientId(),
                        member.clientHost(),
                        new MemberAssignment(readAssignment(member.memberAssignment()))))
                .toList();
        return new ConsumerGroupDescription(
                group.groupId(),
                group.protocolType().isEmpty(),
                members,
                group.protocolData(),
                GroupType.CLASSIC,
                ConsumerGroupState.parse(group.groupState()),
                coordinator,
                OperationBits.read(group.authorizedOperations()));
    }

    /** Every version begins as the first does. A member without an assignment has no bytes at all. */
    private static Set<TopicPartition> readAssignment(byte[] bytes) {
        if (bytes.length == 0) {
            return Set.of();
        }
        WireReader in = Messages.reader(bytes);
        in.readInt16();
        return Set.copyOf(ByTopic.flatten(
                ConsumerProtocolAssignment.read(in, 0).assignedPartitions(),
                ConsumerProtocolAssignment.Topic::topic,
                ConsumerProtocolAssignment.Topic::partitions));
    }
}
