package dev.odradek.server.replication;

/** Waits that start short and double. Most failures here only mean that a peer will hear of an election in a moment. */
final class Backoff {
    private static final long FIRST_MS = 5;

    /** By then the failure has lasted a few seconds, and is worth one line in the log. */
    private static final int FAILURES_TO_REPORT = 10;

    private final long maxMs;
    private int failures;

    Backoff(long maxMs) {
        this.maxMs = maxMs;
    }

    /** Counts a failure and returns how long to wait. */
    long nextMs() {
        failures = Math.min(failures + 1, Integer.SIZE);
        return Math.min(maxMs, FIRST_MS << (failures - 1));
    }

    boolean justBecameLasting() {
        return failures == FAILURES_TO_REPORT;
    }

    void reset() {
        failures = 0;
    }
}
