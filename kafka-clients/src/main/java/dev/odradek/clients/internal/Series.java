package dev.odradek.clients.internal;

import java.util.function.LongSupplier;

/**
 * Measurements of one kind: their total since the start, and their rate, average and maximum over the last 30 to 60
 * seconds. Thread-safe. Adding takes a lock and reads the clock, so add once for a batch, not for each record.
 */
public final class Series {
    private static final long WINDOW_MS = 30_000;

    private static final class Window {
        double sum;
        long count;
        double max = Double.NEGATIVE_INFINITY;
    }

    private final LongSupplier clockMs;
    private final long startMs;
    private Window previous = new Window();
    private Window current = new Window();
    private long windowsPassed;
    private double total;

    public Series() {
        this(Deadline::nowMs);
    }

    Series(LongSupplier clockMs) {
        this.clockMs = clockMs;
        this.startMs = clockMs.getAsLong();
    }

    public void add(double value) {
        add(value, 1, value);
    }

    /** Adds {@code count} measurements at once. */
    public synchronized void add(double sum, long count, double max) {
        advance();
        total += sum;
        current.sum += sum;
        current.count += count;
        current.max = Math.max(current.max, max);
    }

    public synchronized double total() {
        return total;
    }

    public synchronized double perSecond() {
        long coveredMs = advance() - Math.max(windowsPassed - 1, 0) * WINDOW_MS;
        return (previous.sum + current.sum) * 1000 / (double) Math.max(coveredMs, 1);
    }

    public synchronized double average() {
        advance();
        return (previous.sum + current.sum) / (double) (previous.count + current.count);
    }

    public synchronized double max() {
        advance();
        return previous.count + current.count == 0 ? Double.NaN : Math.max(previous.max, current.max);
    }

    /** Drops what is too old, and returns the time since the start. */
    private long advance() {
        long elapsedMs = clockMs.getAsLong() - startMs;
        long passed = elapsedMs / WINDOW_MS;
        if (passed > windowsPassed) {
            previous = passed == windowsPassed + 1 ? current : new Window();
            current = new Window();
            windowsPassed = passed;
        }
        return elapsedMs;
    }
}
