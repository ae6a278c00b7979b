package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;

/** The reading of one partition from one starting point. A seek or a rebalance cancels it, with all that it fetched. */
final class Feed {
    final TopicPartition partition;

    /** The application thread's: the offset after the records that were handed out. */
    long position;

    /** The loop's, like the three after it: the offset after the batches that were fetched. */
    long fetchOffset;

    boolean inFlight;
    int failures;
    long pausedUntilMs = Long.MIN_VALUE;

    private volatile boolean cancelled;

    Feed(TopicPartition partition, long offset) {
        this.partition = partition;
        this.position = offset;
        this.fetchOffset = offset;
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }
}
