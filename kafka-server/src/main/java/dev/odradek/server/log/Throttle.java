package dev.odradek.server.log;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Holds the compactions of a broker to one rate of I/O, and ends their waits at a stop. Thread-safe. */
final class Throttle {
    private static final double NS_PER_SECOND = 1e9;

    /** Time that was spent working, or idle, pays for I/O up to this much. */
    private static final long MAX_CREDIT_NS = 100_000_000;

    private final double bytesPerSecond;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private long paidUntilNs = System.nanoTime();

    Throttle(double bytesPerSecond) {
        this.bytesPerSecond = bytesPerSecond;
    }

    /** Waits until the rate allows for these bytes. Throws CancellationException after {@link #stop}. */
    void charge(long bytes) {
        if (!pause(debtNs(bytes, System.nanoTime()), TimeUnit.NANOSECONDS)) {
            throw new CancellationException();
        }
    }

    synchronized long debtNs(long bytes, long nowNs) {
        long debtNs = Math.max(paidUntilNs - nowNs, -MAX_CREDIT_NS) + (long) (bytes / bytesPerSecond * NS_PER_SECOND);
        paidUntilNs = nowNs + debtNs;
        return debtNs;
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
