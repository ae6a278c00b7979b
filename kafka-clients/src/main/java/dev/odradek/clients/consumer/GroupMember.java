package dev.odradek.clients.consumer;

import dev.odradek.clients.consumer.CloseOptions.GroupMembershipOperation;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.common.TopicPartition;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The application thread's side of being in a group. Partitions change hands only here, between two batches of
 * records, so what is committed has always been handed to the application, under a generation that owned it.
 */
final class GroupMember {
    private static final int MAX_REASON_CHARS = 255;

    private final Membership membership;
    private final Assignors assignors;
    private final Commits commits;
    private final Positions positions;
    private final ConsumerMetrics metrics;
    private final ConsumerGroupMetadata outside;

    /** Null unless subscribed and between two rebalances. */
    private @Nullable Generation generation;

    private ConsumerGroupMetadata identity;
    private @Nullable ConsumerRebalanceListener listener;
    private @Nullable CompletableFuture<Generation> joining;
    private @Nullable String reasonToRejoin;
    private Set<String> joinedTopics = Set.of();
    private boolean subscribed;

    GroupMember(
            Membership membership, Assignors assignors, Commits commits, Positions positions, ConsumerMetrics metrics) {
        this.membership = membership;
        this.assignors = assignors;
        this.commits = commits;
        this.positions = positions;
        this.metrics = metrics;
        this.outside = membership.identityIn(Generation.OUTSIDE_THE_GROUP);
        this.identity = outside;
    }

    Commits commits() {
        return commits;
    }

    ConsumerGroupMetadata identity() {
        return identity;
    }

    boolean awaitsAssignment() {
        return subscribed && generation == null;
    }

    void onSubscribe(@Nullable ConsumerRebalanceListener latest) {
        listener = latest;
        if (!subscribed) {
            subscribed = true;
            enter(null);
        }
    }

    /** A rebalance that is under way counts. */
    void requestRebalance(String reason) {
        reasonToRejoin = reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS));
    }

    /**
     * Does what is due, and returns how long the poll may sleep before it calls again.
     *
     * @param topics to join with; null if not subscribed, or not known yet
     */
    long onPoll(@Nullable Set<String> topics) {
        long nowMs = Deadline.nowMs();
        long sleepMs = membership.onPoll(nowMs);
        commits.runCallbacks();
        if (joining != null && joining.isDone()) {
            finishJoin(joining);
        }
        if (topics != null && subscribed && joining == null && isRebalanceDue(topics)) {
            startJoin(topics);
        }
        return Math.min(sleepMs, commits.autoCommitIfDue(nowMs));
    }

    private boolean isRebalanceDue(Set<String> topics) {
        return generation == null
                || generation.standing() != Generation.Standing.CURRENT
                || reasonToRejoin != null
                || commits.isHandingOver()
                || !topics.equals(joinedTopics);
    }

    private void startJoin(Set<String> topics) {
        Generation ending = generation;
        if (ending != null) {
            if (!commits.hasCommittedForHandOver()) {
                return;
            }
            try {
                giveUp(partition ->
                        ending.isLost() || !assignors.areCooperative() || !topics.contains(partition.topic()));
            } finally {
                enter(null);
            }
            if (ending.fatal() != null) {
                throw ending.fatal();
            }
        }
        if (subscribed) { // The listener may have unsubscribed.
            joinedTopics = topics;
            joining = membership.join(new Join.Application(
                    assignors.offers(topics, positions.assignment(), identity.generationId()), reasonToRejoin));
        }
    }

    private void finishJoin(CompletableFuture<Generation> done) {
        Generation joined = done.join();
        enter(joined);
        if (joined.isLost()) {
            joining = null;
            return;
        }
        identity = membership.identityIn(joined);
        Set<TopicPartition> share = new LinkedHashSet<>(joined.share.partitions());
        boolean handsOver = !share.containsAll(positions.assignment());
        if (handsOver && !commits.hasCommittedForHandOver()) {
            return; // The poll starts this method again.
        }
        joining = null;
        reasonToRejoin = handsOver ? "partitions are ready to be handed on" : null;
        metrics.onRebalance();
        try {
            giveUp(partition -> !share.contains(partition));
        } finally {
            if (subscribed) {
                takeUp(joined, share);
            }
        }
    }

    private void takeUp(Generation joined, Set<TopicPartition> share) {
        Set<TopicPartition> added = new LinkedHashSet<>(share);
        added.removeAll(positions.assignment());
        positions.assign(share);
        try {
            assignors.named(joined.assignor).onAssignment(joined.share, identity);
        } finally {
            tell(each -> each.onPartitionsAssigned(added));
        }
    }

    private void giveUp(Predicate<TopicPartition> goes) {
        Set<TopicPartition> going = new LinkedHashSet<>(positions.assignment());
        going.removeIf(goes.negate());
        boolean lost = generation != null && generation.isLost();
        try {
            if (lost && !going.isEmpty()) {
                tell(each -> each.onPartitionsLost(Collections.unmodifiableSet(going)));
            } else if (!going.isEmpty()) {
                tell(each -> each.onPartitionsRevoked(Collections.unmodifiableSet(going)));
            }
        } finally {
            positions.unassign(going);
            if (lost) {
                identity = outside;
            }
        }
    }

    private void enter(@Nullable Generation next) {
        generation = next;
        commits.commitUnder(subscribed ? next : Generation.OUTSIDE_THE_GROUP);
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

    /** A cooperative member reads on during a rebalance, and can commit that only in the generation that follows. */
    void awaitGenerationToCommitIn(Consumer<CompletableFuture<?>> await) {
        if (joining != null && !positions.assignment().isEmpty()) {
            await.accept(joining);
            if (joining.isDone()) {
                enter(joining.join());
            }
        }
    }

    /** Gives up the partitions, and passes on the future of the leaving even if the listener throws. */
    void leave(GroupMembershipOperation operation, Consumer<CompletableFuture<?>> onLeaving) {
        if (!subscribed) {
            return;
        }
        subscribed = false;
        joining = null;
        try {
            giveUp(partition -> true);
        } finally {
            listener = null;
            identity = outside;
            enter(null);
            onLeaving.accept(membership.leave(operation));
        }
    }
}
