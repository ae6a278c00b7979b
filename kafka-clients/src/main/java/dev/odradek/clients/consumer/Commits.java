package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.FencedInstanceIdException;
import dev.odradek.common.errors.RebalanceInProgressException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.common.errors.TimeoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The application's commits: awaited, in the background and automatic. Callbacks run on its thread, in order. */
final class Commits {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConsumer.class);
    private static final int MAX_PENDING = 10_000;

    private record Pending(
            Map<TopicPartition, OffsetAndMetadata> offsets,
            CompletableFuture<Void> result,
            OffsetCommitCallback callback) {}

    private final CommittedOffsets store;
    private final Positions positions;
    private final Waiter waiter;
    private final java.util.function.Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommitted;
    private final boolean automatic;
    private final int intervalMs;
    private final int apiTimeoutMs;
    private final Deque<Pending> pending = new ArrayDeque<>();

    /** Null during a rebalance. */
    private @Nullable Generation generation = Generation.OUTSIDE_THE_GROUP;

    /** The automatic commit that a rebalance is waiting for. */
    private @Nullable CompletableFuture<Void> handOver;

    private long nextAutoCommitMs;

    Commits(
            ClientSettings settings,
            CommittedOffsets store,
            Positions positions,
            Waiter waiter,
            java.util.function.Consumer<Map<TopicPartition, OffsetAndMetadata>> onCommitted) {
        this.store = store;
        this.positions = positions;
        this.waiter = waiter;
        this.onCommitted = onCommitted;
        this.automatic = settings.get(ConsumerKeys.ENABLE_AUTO_COMMIT);
        this.intervalMs = Math.max(1, settings.get(ConsumerKeys.AUTO_COMMIT_INTERVAL_MS));
        this.apiTimeoutMs = settings.get(ClientKeys.DEFAULT_API_TIMEOUT_MS);
        this.nextAutoCommitMs = Deadline.nowMs() + intervalMs;
    }

    CommittedOffsets store() {
        return store;
    }

    void commitUnder(@Nullable Generation latest) {
        if (!Objects.equals(generation, latest)) {
            handOver = null;
        }
        generation = latest;
    }

    /** Earlier commits in the background have ended, and their callbacks have run, when this returns. */
    void commit(Map<TopicPartition, OffsetAndMetadata> offsets, Deadline deadline) {
        if (!pending.isEmpty()) {
            waiter.await(whenSettled().completeOnTimeout(true, deadline.remainingMs(), TimeUnit.MILLISECONDS));
            runCallbacks();
        }
        if (!offsets.isEmpty()) {
            waiter.await(store.commit(offsets, requireGeneration(), deadline));
            onCommitted.accept(offsets);
        }
    }

    void commitInBackground(Map<TopicPartition, OffsetAndMetadata> wanted, @Nullable OffsetCommitCallback given) {
        runCallbacks();
        Map<TopicPartition, OffsetAndMetadata> offsets = new LinkedHashMap<>(wanted);
        OffsetCommitCallback callback = given != null ? given : (ignored, failure) -> warnIfFailed(failure);
        if (pending.size() >= MAX_PENDING) {
            callback.onComplete(
                    offsets,
                    new RetriableCommitFailedException(MAX_PENDING + " commits are waiting for the coordinator"));
            return;
        }
        start(offsets, member -> store.commitOnce(offsets, member), callback);
    }

    private CompletableFuture<Void> start(
            Map<TopicPartition, OffsetAndMetadata> offsets,
            Function<Generation, CompletableFuture<Void>> send,
            OffsetCommitCallback callback) {
        CompletableFuture<Void> result;
        try {
            result = offsets.isEmpty() ? CompletableFuture.allOf() : send.apply(requireGeneration());
        } catch (KafkaException e) {
            result = CompletableFuture.failedFuture(e);
        }
        pending.add(new Pending(offsets, result, callback));
        result.whenComplete((ignored, failure) -> waiter.signal());
        return result;
    }

    private Generation requireGeneration() {
        if (generation == null) {
            throw new RebalanceInProgressException(
                    "Cannot commit while the group is rebalancing. Poll, and then commit again");
        }
        if (generation.isLost()) {
            throw generation.fatal() instanceof FencedInstanceIdException fenced ? fenced : store.notAMember();
        }
        return generation;
    }

    /** Completes, never exceptionally, when the commits in the background have ended. */
    CompletableFuture<Boolean> whenSettled() {
        return CompletableFuture.allOf(pending.stream().map(Pending::result).toArray(CompletableFuture<?>[]::new))
                .handle((ignored, failure) -> true);
    }

    void runCallbacks() {
        while (!pending.isEmpty() && pending.element().result.isDone()) {
            Pending done = pending.remove();
            KafkaException failure = null;
            try {
                Waiter.resultOf(done.result);
            } catch (KafkaException e) {
                failure = e instanceof RetriableException ? new RetriableCommitFailedException(e) : e;
            }
            if (failure == null && !done.offsets.isEmpty()) {
                onCommitted.accept(done.offsets);
            }
            done.callback.onComplete(done.offsets, failure);
        }
    }

    /** Once the network has stopped: every callback still gets its one call. */
    void abandonPending() {
        pending.forEach(commit -> commit.result.completeExceptionally(
                new TimeoutException("The consumer was closed before the coordinator answered")));
        runCallbacks();
    }

    /** Returns the time until the next one. */
    long autoCommitIfDue(long nowMs) {
        if (!automatic) {
            return Long.MAX_VALUE;
        }
        if (nowMs >= nextAutoCommitMs) {
            nextAutoCommitMs = nowMs + intervalMs;
            if (pending.isEmpty()) {
                autoCommitInBackground();
            }
        }
        return nextAutoCommitMs - nowMs;
    }

    void autoCommitInBackground() {
        if (automatic && generation != null) {
            commitInBackground(positions.toCommit(), (offsets, failure) -> {
                if (!(failure instanceof RetriableException)) { // The next one makes up for it.
                    warnIfFailed(failure);
                }
            });
        }
    }

    /** Starts or checks on the commit that comes before partitions are given up. Ask until it has ended. */
    boolean hasCommittedForHandOver() {
        if (!automatic) {
            return true;
        }
        if (handOver == null) {
            Map<TopicPartition, OffsetAndMetadata> offsets = positions.toCommit();
            handOver = start(
                    offsets,
                    member -> store.commit(offsets, member, Deadline.after(apiTimeoutMs)),
                    (ignored, failure) -> warnIfFailed(failure));
        }
        if (!handOver.isDone()) {
            return false;
        }
        handOver = null;
        runCallbacks();
        return true;
    }

    /** Records returned meanwhile would be missing from that commit, and read again by the next owner. */
    boolean isHandingOver() {
        return handOver != null;
    }

    void autoCommitAndWait(Deadline deadline) {
        try {
            if (automatic) {
                commit(positions.toCommit(), deadline);
            }
        } catch (ApiException | CommitFailedException e) {
            warnIfFailed(e);
        }
    }

    private static void warnIfFailed(@Nullable Exception failure) {
        if (failure != null) {
            LOG.warn("A commit failed, so some records may be read again: {}", failure.getMessage());
        }
    }
}
