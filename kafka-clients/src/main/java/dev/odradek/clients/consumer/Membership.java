package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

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
    private final List<Assignor> assignors;
    private final Waiter waiter;
    private final MetadataWatch metadata;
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
            List<Assignor> assignors,
            MetadataWatch metadata,
            Waiter waiter) {
        this.settings = settings;
        this.links = links;
        this.loop = links.loop();
        this.coordinator = coordinator;
        this.assignors = assignors;
        this.metadata = metadata;
        this.waiter = waiter;
        this.heartbeatIntervalMs = settings.get(ConsumerKeys.HEARTBEAT_INTERVAL_MS);
        this.maxPollIntervalMs = settings.get(ConsumerKeys.MAX_POLL_INTERVAL_MS);
    }

    /** From the application's thread, which must call again within the time that this returns. */
    long onPoll(long nowMs) {
        lastPollMs = nowMs;
        return Math.min(heartbeatIntervalMs, maxPollIntervalMs / 2);
    }

    /** From any thread, once the old partitions are given up. It is tried until it succeeds or is refused for good. */
    CompletableFuture<Generation> join(Set<String> topics) {
        CompletableFuture<Generation> result = CompletableFuture.supplyAsync(() -> startJoin(topics), loop.eventLoop())
                .thenCompose(Function.identity());
        result.whenComplete((generation, failure) -> waiter.signal());
        return result;
    }

    private CompletableFuture<Generation> startJoin(Set<String> topics) {
        current = null;
        latestJoin = new Join(
                settings, links, coordinator, assignors, topics, latestJoin == null ? "" : latestJoin.memberId());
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
        if (generation != current || generation.standing() == Generation.Standing.LOST) {
            return;
        }
        if (Deadline.nowMs() - lastPollMs > maxPollIntervalMs) {
            LOG.warn(
                    "Leaving group {}: there was no poll for max.poll.interval.ms={}. Raise that, or lower max.poll.records",
                    coordinator.groupId(),
                    maxPollIntervalMs);
            leaveNow();
            return;
        }
        HeartbeatRequest request = new HeartbeatRequest()
                .groupId(coordinator.groupId())
                .generationId(generation.id)
                .memberId(generation.memberId);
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
    CompletableFuture<?> leave() {
        return CompletableFuture.supplyAsync(this::leaveNow, loop.eventLoop()).thenCompose(Function.identity());
    }

    private CompletableFuture<LeaveGroupResponse> leaveNow() {
        if (joining != null && joining.cancel(false)) {
            coordinator.disconnect();
        }
        if (current != null) {
            current.worsen(Generation.Standing.LOST);
        }
        String memberId = latestJoin == null ? "" : latestJoin.memberId();
        joining = null;
        current = null;
        latestJoin = null;
        if (memberId.isEmpty()) {
            return CompletableFuture.completedFuture(new LeaveGroupResponse());
        }
        // Each version has one of the two ways to name the member.
        LeaveGroupRequest request = new LeaveGroupRequest()
                .groupId(coordinator.groupId())
                .memberId(memberId)
                .members(List.of(new LeaveGroupRequest.Member().memberId(memberId)));
        return coordinator.send(request, links.requestTimeoutMs());
    }
}
