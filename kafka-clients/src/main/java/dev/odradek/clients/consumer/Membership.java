package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.CloseOptions.GroupMembershipOperation;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLayout;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.CoordinatorLink;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.clients.internal.MetadataWatch;
import dev.odradek.clients.internal.TopicLayout;
import dev.odradek.common.KafkaException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.protocol.message.HeartbeatRequest;
import dev.odradek.protocol.message.LeaveGroupRequest;
import dev.odradek.protocol.message.LeaveGroupResponse;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The loop's side of being in a group: it joins when told to, sends heartbeats, and leaves if the polls stop. */
final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConsumer.class);

    private final ClientSettings settings;
    private final ClusterLinks links;
    private final ClientLoop loop;
    private final CoordinatorLink coordinator;
    private final Assignors assignors;
    private final Waiter waiter;
    private final MetadataWatch metadata;
    private final @Nullable String instanceId;
    private final int heartbeatIntervalMs;
    private final int maxPollIntervalMs;

    private volatile long lastPollMs;
    private @Nullable Join latestJoin;
    private @Nullable CompletableFuture<Generation> joining;
    private @Nullable Generation current;

    Membership(
            ClientSettings settings,
            ClusterLinks links,
            CoordinatorLink coordinator,
            Assignors assignors,
            MetadataWatch metadata,
            Waiter waiter) {
        this.settings = settings;
        this.links = links;
        this.loop = links.loop();
        this.coordinator = coordinator;
        this.assignors = assignors;
        this.metadata = metadata;
        this.waiter = waiter;
        this.instanceId = settings.find(ConsumerKeys.GROUP_INSTANCE_ID).orElse(null);
        this.heartbeatIntervalMs = settings.get(ConsumerKeys.HEARTBEAT_INTERVAL_MS);
        this.maxPollIntervalMs = settings.get(ConsumerKeys.MAX_POLL_INTERVAL_MS);
    }

    /** From the application's thread, which must call again within the time that this returns. */
    long onPoll(long nowMs) {
        lastPollMs = nowMs;
        return Math.min(heartbeatIntervalMs, maxPollIntervalMs / 2);
    }

    /** From any thread. */
    ConsumerGroupMetadata identityIn(Generation generation) {
        return new ConsumerGroupMetadata(
                coordinator.key(), generation.id, generation.memberId, Optional.ofNullable(instanceId));
    }

    /** From any thread. It is tried until it succeeds. A refusal for good gives a generation that is lost. */
    CompletableFuture<Generation> join(Join.Application application) {
        CompletableFuture<Generation> result = CompletableFuture.supplyAsync(
                        () -> startJoin(application), loop.eventLoop())
                .thenCompose(Function.identity())
                .exceptionally(failure -> {
                    Generation refused = Generation.none();
                    refused.fail(Errors.from(failure));
                    return refused;
                });
        result.whenComplete((generation, failure) -> waiter.signal());
        return result;
    }

    private CompletableFuture<Generation> startJoin(Join.Application application) {
        current = null;
        latestJoin = new Join(
                settings, links, coordinator, assignors, application, latestJoin == null ? "" : latestJoin.memberId());
        joining = loop.retry("joining the group", Deadline.never(), latestJoin::attempt);
        return joining.thenApply(generation -> {
            current = generation;
            beatAfter(generation, heartbeatIntervalMs);
            if (!ledTopics().isEmpty()) {
                metadata.refreshNow();
            }
            return generation;
        });
    }

    /** The topics that this member must watch because it leads the group. */
    Set<String> ledTopics() {
        return current == null || latestJoin == null
                ? Set.of()
                : latestJoin.partitionCounts().keySet();
    }

    /** Only the leader can tell that there are new partitions to share out. */
    void onMetadata(ClusterLayout layout) {
        for (String name : ledTopics()) {
            TopicLayout topic = layout.topics().get(name);
            Integer sharedOut = requireNonNull(latestJoin).partitionCounts().get(name);
            if (topic != null && !Objects.equals(sharedOut, topic.partitions().size())) {
                requireNonNull(current).worsen(Generation.Standing.OUTDATED);
            }
        }
    }

    private void beatAfter(Generation generation, long delayMs) {
        loop.schedule(() -> beat(generation), delayMs);
    }

    private void beat(Generation generation) {
        if (generation != current || generation.isLost()) {
            return;
        }
        if (Deadline.nowMs() - lastPollMs > maxPollIntervalMs) {
            LOG.warn(
                    "Leaving group {}: there was no poll for max.poll.interval.ms={}. Raise that, or lower max.poll.records",
                    coordinator.key(),
                    maxPollIntervalMs);
            leaveNow(GroupMembershipOperation.DEFAULT);
            return;
        }
        HeartbeatRequest request = new HeartbeatRequest()
                .groupId(coordinator.key())
                .generationId(generation.id)
                .memberId(generation.memberId)
                .groupInstanceId(instanceId);
        // A silent coordinator must be given up in time to reach its successor within the session.
        long timeoutMs = Math.min(links.requestTimeoutMs(), settings.get(ConsumerKeys.SESSION_TIMEOUT_MS) / 2);
        coordinator
                .send(request, timeoutMs)
                .thenAccept(response -> {
                    if (!generation.endsWith(response.errorCode())) {
                        coordinator.check(response.errorCode());
                    }
                })
                .whenComplete(
                        (ignored, failure) -> afterBeat(generation, failure == null ? null : Errors.from(failure)));
    }

    private void afterBeat(Generation generation, @Nullable KafkaException failure) {
        if (failure == null) {
            beatAfter(generation, heartbeatIntervalMs);
        } else if (failure instanceof RetriableException) {
            beatAfter(generation, Math.min(heartbeatIntervalMs, loop.backoff().afterFailures(2)));
        } else {
            generation.fail(failure);
        }
        waiter.signal();
    }

    /** From any thread. One try: if it fails, the session times out instead. */
    CompletableFuture<?> leave(GroupMembershipOperation operation) {
        return CompletableFuture.supplyAsync(() -> leaveNow(operation), loop.eventLoop())
                .thenCompose(Function.identity());
    }

    private CompletableFuture<LeaveGroupResponse> leaveNow(GroupMembershipOperation operation) {
        if (joining != null && joining.cancel(false)) {
            coordinator.disconnect();
        }
        if (current != null) {
            current.worsen(Generation.Standing.LOST);
        }
        String memberId = latestJoin == null ? "" : latestJoin.memberId();
        joining = null;
        current = null;
        boolean remains = operation == GroupMembershipOperation.REMAIN_IN_GROUP
                || (operation == GroupMembershipOperation.DEFAULT && instanceId != null);
        if (remains || memberId.isEmpty()) {
            // It keeps its member id. Without one it would fence a successor, instead of being fenced.
            return CompletableFuture.completedFuture(new LeaveGroupResponse());
        }
        latestJoin = null;
        // Each version has one of the two ways to name the member.
        LeaveGroupRequest request = new LeaveGroupRequest()
                .groupId(coordinator.key())
                .memberId(memberId)
                .members(List.of(
                        new LeaveGroupRequest.Member().memberId(memberId).groupInstanceId(instanceId)));
        return coordinator.send(request, links.requestTimeoutMs());
    }
}
