package dev.odradek.server.support;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Holds bulk copying to a rate that may change at any time, in portions so small that it is even. Thread-safe. */
public final class Pace {
    private static final long MAX_CREDIT_MS = 100;
    private static final int PORTIONS_PER_SECOND = 20;

    /** Nobody waits longer than this before looking again, since the rate may have changed. */
    private static final long MAX_WAIT_MS = 200;

    /** Those who wait for one debt must not always come back in the same order, or the first would take all. */
    private static final int MAX_JITTER_MS = 10;

    private static final long MAX_EXEMPT_DEBT_SECONDS = 2;

    private final RateLimit limit = new RateLimit(MAX_CREDIT_MS);
    private final LongSupplier bytesPerSecond;
    private final LongSupplier clockNs;

    /** A rate of Long.MAX_VALUE turns it off. */
    public Pace(LongSupplier bytesPerSecond) {
        this(bytesPerSecond, System::nanoTime);
    }

    Pace(LongSupplier bytesPerSecond, LongSupplier clockNs) {
        this.bytesPerSecond = bytesPerSecond;
        this.clockNs = clockNs;
    }

    public boolean isOn() {
        return current().isOn();
    }

    /** How much to copy at a time. */
    public int portionBytes() {
        return (int) Math.min(Integer.MAX_VALUE, Math.ceil(current().rate() / PORTIONS_PER_SECOND));
    }

    /** 0 if the next portion may go, and otherwise when to ask again. */
    public long waitMs() {
        long delayNs = current().delayNs(clockNs.getAsLong());
        return delayNs == 0
                ? 0
                : Math.min(TimeUnit.NANOSECONDS.toMillis(delayNs), MAX_WAIT_MS)
                        + ThreadLocalRandom.current().nextInt(1, MAX_JITTER_MS);
    }

    public void charge(long bytes) {
        current().record((double) bytes, clockNs.getAsLong());
    }

    /** For bytes that count but never wait. Their debt is bounded, or an hour above the rate could take days to pay. */
    public void chargeExempt(long bytes) {
        long nowNs = clockNs.getAsLong();
        if (current().delayNs(nowNs) < TimeUnit.SECONDS.toNanos(MAX_EXEMPT_DEBT_SECONDS)) {
            limit.record(Math.min((double) bytes, limit.rate() * MAX_EXEMPT_DEBT_SECONDS), nowNs);
        }
    }

    private RateLimit current() {
        long setting = bytesPerSecond.getAsLong();
        double rate = setting == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : (double) Math.max(1, setting);
        if (rate != limit.rate()) {
            limit.setRate(rate);
        }
        return limit;
    }
}
