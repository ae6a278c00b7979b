package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Assignment;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ConsumerProtocolSubscription;
import dev.odradek.protocol.message.JoinGroupRequest;
import dev.odradek.protocol.message.JoinGroupResponse;
import dev.odradek.protocol.message.SyncGroupRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The part of one member in one rebalance: join, share out the partitions if it leads, and sync. Runs on the loop. */
final class Join {
    /** What a member brings to a rebalance: a subscription for each assignor's name, and a reason for the broker's log. */
    record Application(
            Map<String, ConsumerProtocolSubscription> offers,
            @Nullable String reason) {
        boolean claimsPartitions() {
            return offers.values().stream()
                    .anyMatch(offer -> !offer.ownedPartitions().isEmpty());
        }
    }

    /** The coordinator may hold a join for the whole rebalance timeout, and then needs a moment to answer. */
    private static final int ANSWER_MARGIN_MS = 5000;

    private final ClusterLinks links;
    private final CoordinatorLink coordinator;
    private final Assignors assignors;
    private final Application application;
    private final JoinGroupRequest request;
    private final long timeoutMs;
    private final Map<String, Integer> partitionCounts = new HashMap<>();

    Join(
            ClientSettings settings,
            ClusterLinks links,
            CoordinatorLink coordinator,
            Assignors assignors,
            Application application,
            String memberId) {
        this.links = links;
        this.coordinator = coordinator;
        this.assignors = assignors;
        this.application = application;
        this.request = new JoinGroupRequest()
                .groupId(coordinator.key())
                .memberId(memberId)
                .groupInstanceId(settings.find(ConsumerKeys.GROUP_INSTANCE_ID).orElse(null))
                .sessionTimeoutMs(settings.get(ConsumerKeys.SESSION_TIMEOUT_MS))
                .rebalanceTimeoutMs(settings.get(ConsumerKeys.MAX_POLL_INTERVAL_MS))
                .protocolType(ConsumerProtocol.TYPE)
                .reason(application.reason);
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
        partitionCounts.clear();
        request.protocols(application.offers.entrySet().stream()
                .map(offer -> new JoinGroupRequest.Protocol()
                        .name(offer.getKey())
                        .metadata(ConsumerProtocol.write(offer.getValue())))
                .toList());
        return coordinator.send(request, timeoutMs).thenCompose(joined -> {
            if (joined.errorCode() == ErrorCode.MEMBER_ID_REQUIRED) {
                request.memberId(joined.memberId());
                return attempt();
            }
            if (joined.errorCode() != ErrorCode.NONE) {
                return CompletableFuture.completedFuture(onRefusal(joined.errorCode()));
            }
            request.memberId(joined.memberId());
            return joined.leader().equals(joined.memberId()) ? lead(joined) : sync(joined, List.of());
        });
    }

    private CompletableFuture<Generation> lead(JoinGroupResponse joined) {
        Map<String, Subscription> members = new LinkedHashMap<>();
        Set<String> topics = new HashSet<>();
        for (JoinGroupResponse.Member member : joined.members()) {
            Subscription subscription = ConsumerProtocol.readSubscription(member.metadata());
            subscription.setGroupInstanceId(Optional.ofNullable(member.groupInstanceId()));
            members.put(member.memberId(), subscription);
            topics.addAll(subscription.topics());
        }
        return links.lookUp(topics, false).thenCompose(layout -> {
            topics.forEach(topic ->
                    partitionCounts.put(topic, layout.topic(topic).partitions().size()));
            // A static leader that restarts finds the shares as they were, and only has to watch the topics again.
            return sync(joined, joined.skipAssignment() ? List.of() : shareOut(joined, layout, members));
        });
    }

    private List<SyncGroupRequest.Assignment> shareOut(
            JoinGroupResponse joined, ClusterLayout layout, Map<String, Subscription> members) {
        Map<String, Assignment> shares = assignors.assign(joined.protocolName(), layout.toCluster(), members);
        return members.keySet().stream()
                .map(member -> new SyncGroupRequest.Assignment()
                        .memberId(member)
                        .assignment(ConsumerProtocol.writeAssignment(
                                shares.getOrDefault(member, ConsumerProtocol.NO_SHARE))))
                .toList();
    }

    private CompletableFuture<Generation> sync(JoinGroupResponse joined, List<SyncGroupRequest.Assignment> shares) {
        SyncGroupRequest sync = new SyncGroupRequest()
                .groupId(coordinator.key())
                .generationId(joined.generationId())
                .memberId(joined.memberId())
                .groupInstanceId(request.groupInstanceId())
                .protocolType(ConsumerProtocol.TYPE)
                .protocolName(joined.protocolName())
                .assignments(shares);
        return coordinator.send(sync, timeoutMs).thenApply(synced -> {
            if (synced.errorCode() == ErrorCode.REBALANCE_IN_PROGRESS) {
                // Its claims held in the generation that was cut short. Some leaders disregard older ones.
                application.offers.values().forEach(offer -> offer.generationId(joined.generationId()));
            }
            return synced.errorCode() != ErrorCode.NONE
                    ? onRefusal(synced.errorCode())
                    : new Generation(
                            joined.generationId(),
                            joined.memberId(),
                            joined.protocolName(),
                            ConsumerProtocol.readAssignment(synced.assignment()));
        });
    }

    /** Throws, unless the application must first hear that the partitions which it is still reading are lost. */
    private Generation onRefusal(ErrorCode error) {
        if (error == ErrorCode.UNKNOWN_MEMBER_ID) {
            request.memberId("");
        }
        Generation none = Generation.none();
        if (!none.endsWith(error)) {
            throw coordinator.failure(error);
        }
        if (none.isLost() && application.claimsPartitions()) {
            return none;
        }
        throw new RetriableException("the group began another rebalance");
    }
}
