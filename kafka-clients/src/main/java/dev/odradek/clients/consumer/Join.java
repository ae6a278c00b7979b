package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** The part of one member in one rebalance: join, share out the partitions if it leads, and sync. Runs on the loop. */
final class Join {
    /** The coordinator may hold a join for the whole rebalance timeout, and then needs a moment to answer. */
    private static final int ANSWER_MARGIN_MS = 5000;

    /** Static members first, by their lasting names, so that their partitions survive restarts. */
    private static final Comparator<JoinGroupResponse.Member> SERVING_ORDER = Comparator.comparing(
                    (JoinGroupResponse.Member member) -> member.groupInstanceId() == null)
            .thenComparing(member -> Objects.requireNonNullElse(member.groupInstanceId(), member.memberId()));

    private final ClusterLinks links;
    private final CoordinatorLink coordinator;
    private final List<Assignor> assignors;
    private final JoinGroupRequest request;
    private final long timeoutMs;
    private SortedMap<String, Integer> partitionCounts = new TreeMap<>();

    Join(
            ClientSettings settings,
            ClusterLinks links,
            CoordinatorLink coordinator,
            List<Assignor> assignors,
            Set<String> topics,
            String memberId) {
        this.links = links;
        this.coordinator = coordinator;
        this.assignors = assignors;
        byte[] subscription = ConsumerProtocol.writeSubscription(topics);
        this.request = new JoinGroupRequest()
                .groupId(coordinator.groupId())
                .memberId(memberId)
                .sessionTimeoutMs(settings.get(ConsumerKeys.SESSION_TIMEOUT_MS))
                .rebalanceTimeoutMs(settings.get(ConsumerKeys.MAX_POLL_INTERVAL_MS))
                .protocolType(ConsumerProtocol.TYPE)
                .protocols(assignors.stream()
                        .map(assignor -> new JoinGroupRequest.Protocol()
                                .name(assignor.name())
                                .metadata(subscription))
                        .toList());
        this.timeoutMs = Math.max(links.requestTimeoutMs(), (long) request.rebalanceTimeoutMs() + ANSWER_MARGIN_MS);
    }

    /** Empty until the coordinator has given one. */
    String memberId() {
        return request.memberId();
    }

    /** If this member leads: the topics of the whole group, with the numbers of partitions that it shared out. */
    Map<String, Integer> partitionCounts() {
        return partitionCounts;
    }

    CompletableFuture<Generation> attempt() {
        partitionCounts = new TreeMap<>();
        return coordinator.send(request, timeoutMs).thenCompose(joined -> {
            if (joined.errorCode() == ErrorCode.MEMBER_ID_REQUIRED) {
                request.memberId(joined.memberId());
                return attempt();
            }
            check(joined.errorCode());
            request.memberId(joined.memberId());
            return joined.leader().equals(joined.memberId()) ? lead(joined) : sync(joined, List.of());
        });
    }

    private CompletableFuture<Generation> lead(JoinGroupResponse joined) {
        Map<String, Set<String>> subscriptions = new LinkedHashMap<>();
        joined.members().stream()
                .sorted(SERVING_ORDER)
                .forEach(member ->
                        subscriptions.put(member.memberId(), ConsumerProtocol.readSubscription(member.metadata())));
        Set<String> topics =
                subscriptions.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
        return links.lookUp(topics, false).thenCompose(layout -> {
            topics.forEach(topic ->
                    partitionCounts.put(topic, layout.topic(topic).partitions().size()));
            return sync(joined, shareOut(joined, subscriptions));
        });
    }

    private List<SyncGroupRequest.Assignment> shareOut(
            JoinGroupResponse joined, Map<String, Set<String>> subscriptions) {
        Map<String, List<TopicPartition>> shares = new HashMap<>();
        assignors.stream()
                .filter(assignor -> assignor.name().equals(joined.protocolName()))
                .findAny()
                .orElseThrow(() -> new KafkaException(
                        "The group chose an assignor that was not offered: " + joined.protocolName()))
                .assign(
                        subscriptions,
                        partitionCounts,
                        (member, partition) -> shares.computeIfAbsent(member, id -> new ArrayList<>())
                                .add(partition));
        return subscriptions.keySet().stream()
                .map(member -> new SyncGroupRequest.Assignment()
                        .memberId(member)
                        .assignment(ConsumerProtocol.writeAssignment(shares.getOrDefault(member, List.of()))))
                .toList();
    }

    private CompletableFuture<Generation> sync(JoinGroupResponse joined, List<SyncGroupRequest.Assignment> shares) {
        SyncGroupRequest sync = new SyncGroupRequest()
                .groupId(coordinator.groupId())
                .generationId(joined.generationId())
                .memberId(joined.memberId())
                .protocolType(ConsumerProtocol.TYPE)
                .protocolName(joined.protocolName())
                .assignments(shares);
        return coordinator.send(sync, timeoutMs).thenApply(synced -> {
            check(synced.errorCode());
            return new Generation(
                    joined.generationId(), joined.memberId(), ConsumerProtocol.readAssignment(synced.assignment()));
        });
    }

    private void check(ErrorCode error) {
        if (error == ErrorCode.UNKNOWN_MEMBER_ID) {
            request.memberId("");
        }
        if (error == ErrorCode.UNKNOWN_MEMBER_ID
                || error == ErrorCode.ILLEGAL_GENERATION
                || error == ErrorCode.REBALANCE_IN_PROGRESS) {
            throw new RetriableException("the group began another rebalance");
        }
        coordinator.check(error);
    }
}
