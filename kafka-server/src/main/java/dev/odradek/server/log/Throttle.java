package dev.odradek.server.log;

import dev.odradek.server.support.RateLimit;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds the compactions of a broker to one rate of I/O, and ends their waits at a stop. Thread-safe. */
final class Throttle {
    /** Time that was spent working, or idle, pays for I/O up to this much. */
    private static final long MAX_CREDIT_MS = 100;

    private final RateLimit limit = new RateLimit(MAX_CREDIT_MS);
    private final CountDownLatch stopped = new CountDownLatch(1);

    Throttle(double bytesPerSecond) {
        limit.setRate(bytesPerSecond);
    }

    /** Waits until the rate allows for these bytes. Throws CancellationException after {@link #stop}. */
    void charge(long bytes) {
        if (!pause(limit.record((double) bytes, System.nanoTime()), TimeUnit.NANOSECONDS)) {
            throw new CancellationException();
        }
    }

    /** False after {@link #stop}. */
    boolean pause(long time, TimeUnit unit) {
        try {
            return !stopped.await(time, unit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    void stop() {
        stopped.countDown();
    }
}
