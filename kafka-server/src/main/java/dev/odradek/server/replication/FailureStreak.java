package dev.odradek.server.replication;

import dev.odradek.clients.internal.Backoff;

/** Failures in a row. The first wait is short, as most only mean that a peer will hear of an election in a moment. */
final class FailureStreak {
    private static final long FIRST_MS = 5;

    /** By then the failure has lasted a few seconds, and is worth one line in the log. */
    private static final int FAILURES_TO_REPORT = 10;

    private final Backoff backoff;
    private int failures;

    FailureStreak(long maxMs) {
        this.backoff = new Backoff(FIRST_MS, maxMs);
    }

    /** Counts a failure and returns how long to wait. */
    long nextMs() {
        failures = Math.min(failures + 1, Integer.SIZE);
        return backoff.afterFailures(failures);
    }

    boolean justBecameLasting() {
        return failures == FAILURES_TO_REPORT;
    }

    void reset() {
        failures = 0;
    }
}
