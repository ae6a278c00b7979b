package dev.odradek.clients.internal;

import java.util.concurrent.ThreadLocalRandom;

/** The pause between tries: doubling up to a limit, and varied so that clients do not come back in step. */
public record Backoff(long firstMs, long maxMs) {
    private static final double JITTER = 0.2;

    public long afterFailures(int failures) {
        double pauseMs = Math.min((double) maxMs, Math.scalb((double) firstMs, Math.max(failures - 1, 0)));
        return (long) (pauseMs * ThreadLocalRandom.current().nextDouble(1 - JITTER, 1));
    }
}
