package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Optional;
import java.util.OptionalLong;

/** The reading of one partition from one starting point. A seek or a rebalance cancels it, with all that it fetched. */
final class Feed {
    final TopicPartition partition;

    /** The application thread's: the offset after the records that were handed out, and their leader epoch or -1. */
    long position;

    int positionEpoch;

    /** The loop's, like the fields up to {@link #route}: the same for the batches that were fetched. */
    long fetchOffset;

    int fetchEpoch;

    /** The latest leader epoch whose log is known to hold all that was fetched. */
    int confirmedEpoch;

    boolean inFlight;
    int failures;
    long retryAtMs = Long.MIN_VALUE;
    ReadRoute route = new ReadRoute();

    /** The offset after the last record that may be read, as last heard; -1 before that. */
    volatile long endOffset = -1;

    volatile boolean paused;
    private volatile boolean cancelled;

    Feed(TopicPartition partition, long offset, int leaderEpoch) {
        this.partition = partition;
        this.position = offset;
        this.positionEpoch = leaderEpoch;
        this.fetchOffset = offset;
        this.fetchEpoch = leaderEpoch;
        this.confirmedEpoch = leaderEpoch;
    }

    OffsetAndMetadata reached() {
        return new OffsetAndMetadata(position, epochIfKnown(positionEpoch), "");
    }

    OptionalLong lag() {
        return endOffset < 0 ? OptionalLong.empty() : OptionalLong.of(Math.max(0, endOffset - position));
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }

    /** Whether what it fetched must be kept for later. */
    boolean isOnHold() {
        return paused && !cancelled;
    }

    static Optional<Integer> epochIfKnown(int leaderEpoch) {
        return leaderEpoch < 0 ? Optional.empty() : Optional.of(leaderEpoch);
    }
}
