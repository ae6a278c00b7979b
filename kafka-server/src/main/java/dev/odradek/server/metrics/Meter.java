package dev.odradek.server.metrics;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * A count and its moving averages. Marking reads no clock: the registry ticks the meters that are in use. One that had
 * no mark between two ticks falls asleep and costs nothing, and its averages decay when they are read.
 */
@SuppressWarnings("EnumOrdinal") // The ordinals index arrays, and never leave this class.
public final class Meter implements Metric {
    /** How far back a moving average looks. */
    public enum Window {
        ONE_MINUTE(1),
        FIVE_MINUTES(5),
        FIFTEEN_MINUTES(15);

        private final double lengthNs;

        Window(int minutes) {
            lengthNs = TimeUnit.MINUTES.toNanos(minutes);
        }

        private double weightAfter(long elapsedNs) {
            return Math.exp(-elapsedNs / lengthNs);
        }
    }

    private final Metrics registry;
    private final String eventType;
    private final TimeUnit rateUnit;
    private final long createdNs;
    private final LongAdder count = new LongAdder();
    private final AtomicBoolean awake = new AtomicBoolean();

    /** For each window, the sum of all marks, each weighted by its age at {@link #tickedNs}. */
    private final double[] weighted = new double[Window.values().length];

    private long tickedCount;
    private long tickedNs;

    Meter(Metrics registry, String eventType, TimeUnit rateUnit) {
        this.registry = registry;
        this.eventType = eventType;
        this.rateUnit = rateUnit;
        this.createdNs = registry.nowNs();
        this.tickedNs = createdNs;
    }

    public void mark(long events) {
        count.add(events);
        if (!awake.get() && awake.compareAndSet(false, true)) {
            registry.onWake(this);
        }
    }

    public long count() {
        return count.sum();
    }

    public String eventType() {
        return eventType;
    }

    public TimeUnit rateUnit() {
        return rateUnit;
    }

    public double meanRate() {
        return count() * (double) rateUnit.toNanos(1) / Math.max(1, registry.nowNs() - createdNs);
    }

    /** A meter younger than the window averages over its life, so its rate does not creep up from zero. */
    public synchronized double rate(Window window) {
        long asOfNs = tickedNs + Math.max(0, registry.tickedNs() - tickedNs);
        double spanNs = window.lengthNs * (1 - window.weightAfter(asOfNs - createdNs));
        double events = weighted[window.ordinal()] * window.weightAfter(asOfNs - tickedNs);
        return spanNs == 0 ? 0 : events * rateUnit.toNanos(1) / spanNs;
    }

    /** Takes the marks as spread evenly over the last {@code intervalNs}. Returns whether it needs another tick. */
    synchronized boolean tick(long nowNs, long intervalNs) {
        long marks = count() - tickedCount;
        long spreadNs = Math.max(1, Math.min(intervalNs, nowNs - tickedNs));
        for (Window window : Window.values()) {
            double meanWeight = -Math.expm1(-spreadNs / window.lengthNs) * window.lengthNs / spreadNs;
            weighted[window.ordinal()] *= window.weightAfter(nowNs - tickedNs);
            weighted[window.ordinal()] += marks * meanWeight;
        }
        tickedCount += marks;
        tickedNs = nowNs;
        if (marks != 0) {
            return true;
        }
        awake.set(false);
        // A mark that still saw the meter awake has not announced it.
        return count() != tickedCount && awake.compareAndSet(false, true);
    }
}
