package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.RebalanceInProgressException;
import dev.odradek.common.errors.RetriableException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The application thread's side of being in a group. Partitions change hands only here, between two batches of
 * records, so what is committed has always been handed to the application, under the generation that owned it.
 */
final class GroupMember {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConsumer.class);

    private final Membership membership;
    private final CommittedOffsets offsets;
    private final Positions positions;
    private final Waiter waiter;
    private final boolean autoCommit;
    private final int autoCommitIntervalMs;
    private final int apiTimeoutMs;

    /** Null while subscribed and between generations. */
    private @Nullable Generation generation = Generation.outsideTheGroup();

    private @Nullable ConsumerRebalanceListener listener;
    private @Nullable CompletableFuture<Generation> joining;
    private Set<String> joinedTopics = Set.of();
    private boolean subscribed;
    private CompletableFuture<?> lastAutoCommit = CompletableFuture.allOf();
    private long nextAutoCommitMs;

    GroupMember(
            ClientSettings settings,
            Membership membership,
            CommittedOffsets offsets,
            Positions positions,
            Waiter waiter) {
        this.membership = membership;
        this.offsets = offsets;
        this.positions = positions;
        this.waiter = waiter;
        this.autoCommit = settings.get(ConsumerKeys.ENABLE_AUTO_COMMIT);
        this.autoCommitIntervalMs = settings.get(ConsumerKeys.AUTO_COMMIT_INTERVAL_MS);
        this.apiTimeoutMs = settings.get(ClientKeys.DEFAULT_API_TIMEOUT_MS);
        this.nextAutoCommitMs = Deadline.nowMs() + autoCommitIntervalMs;
    }

    CommittedOffsets offsets() {
        return offsets;
    }

    void onSubscribe(@Nullable ConsumerRebalanceListener latest) {
        listener = latest;
        if (!subscribed) {
            subscribed = true;
            generation = null;
        }
    }

    /**
     * Does what is due, and returns how long the poll may sleep before it calls again.
     *
     * @param topics to join with; null if not subscribed, or not known yet
     */
    long onPoll(@Nullable Set<String> topics) {
        long nowMs = Deadline.nowMs();
        long sleepMs = membership.onPoll(nowMs);
        if (topics != null) {
            rebalanceIfDue(topics);
        }
        if (!autoCommit) {
            return sleepMs;
        }
        if (nowMs >= nextAutoCommitMs) {
            nextAutoCommitMs = nowMs + Math.max(1, autoCommitIntervalMs);
            if (lastAutoCommit.isDone()) {
                autoCommitInBackground();
            }
        }
        return Math.min(sleepMs, nextAutoCommitMs - nowMs);
    }

    private void rebalanceIfDue(Set<String> topics) {
        if (joining != null) {
            if (!joining.isDone()) {
                return;
            }
            CompletableFuture<Generation> joined = joining;
            joining = null;
            takeUp(Waiter.resultOf(joined));
            return;
        }
        Generation ending = generation;
        if (ending != null) {
            if (ending.standing() == Generation.Standing.CURRENT && topics.equals(joinedTopics)) {
                return;
            }
            autoCommitAndWait(Deadline.after(apiTimeoutMs));
            giveUp();
            if (ending.fatal() != null) {
                throw ending.fatal();
            }
        }
        if (subscribed) { // The listener may have unsubscribed.
            joinedTopics = topics;
            joining = membership.join(topics);
        }
    }

    private void takeUp(Generation joined) {
        generation = joined;
        waiter.signal(); // It may be outdated already, which the next round of the poll will see.
        if (joined.standing() != Generation.Standing.LOST) {
            positions.assign(joined.partitions);
            tell(each -> each.onPartitionsAssigned(joined.partitions));
        }
    }

    private void giveUp() {
        Set<TopicPartition> owned = positions.assignment();
        boolean lost = generation != null && generation.standing() == Generation.Standing.LOST;
        try {
            if (lost && !owned.isEmpty()) {
                tell(each -> each.onPartitionsLost(owned));
            } else if (!owned.isEmpty()) {
                tell(each -> each.onPartitionsRevoked(owned));
            }
        } finally {
            positions.assign(Set.of());
            generation = subscribed ? null : Generation.outsideTheGroup();
        }
    }

    /** A listener that unsubscribes or closes is not called again from inside itself. */
    private void tell(Consumer<ConsumerRebalanceListener> news) {
        ConsumerRebalanceListener told = listener;
        if (told == null) {
            return;
        }
        listener = null;
        try {
            news.accept(told);
        } finally {
            if (subscribed && listener == null) {
                listener = told;
            }
        }
    }

    /** Gives up the partitions, and passes on the future of the leaving even if the listener throws. */
    void leave(Consumer<CompletableFuture<?>> onLeaving) {
        if (!subscribed) {
            return;
        }
        subscribed = false;
        joining = null;
        try {
            giveUp();
        } finally {
            listener = null;
            onLeaving.accept(membership.leave());
        }
    }

    void commit(Map<TopicPartition, OffsetAndMetadata> wanted, Deadline deadline) {
        if (wanted.isEmpty()) {
            return;
        }
        if (generation == null) {
            throw new RebalanceInProgressException(
                    "Cannot commit while the group is rebalancing. Poll, and then commit again");
        }
        if (generation.standing() == Generation.Standing.LOST && generation.id >= 0) {
            throw offsets.notAMember();
        }
        waiter.await(offsets.commit(wanted, generation, deadline));
    }

    void autoCommitInBackground() {
        Map<TopicPartition, OffsetAndMetadata> reached = positions.toCommit();
        if (autoCommit && generation != null && !reached.isEmpty()) {
            lastAutoCommit = offsets.commitOnce(reached, generation).whenComplete((ignored, failure) -> {
                if (failure != null && !(Errors.from(failure) instanceof RetriableException)) {
                    warnOfFailedCommit(Errors.from(failure));
                }
            });
        }
    }

    void autoCommitAndWait(Deadline deadline) {
        try {
            if (autoCommit) {
                commit(positions.toCommit(), deadline);
            }
        } catch (ApiException | CommitFailedException e) {
            warnOfFailedCommit(e);
        }
    }

    private static void warnOfFailedCommit(KafkaException cause) {
        LOG.warn("An automatic commit failed, so some records may be read again: {}", cause.getMessage());
    }
}
