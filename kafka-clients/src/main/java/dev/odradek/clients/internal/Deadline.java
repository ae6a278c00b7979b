package dev.odradek.clients.internal;

import dev.odradek.network.Alarm;
import java.time.Duration;

/** The end of a timeout, on a clock that never steps. */
public record Deadline(long timeoutMs, long startMs) {
    /** Decades: as good as for ever, and safe to add to. */
    private static final Duration LONGEST = Duration.ofMillis(1L << 40);

    public static long nowMs() {
        return Alarm.nowMs();
    }

    public static Deadline never() {
        return after(LONGEST);
    }

    public static Deadline after(long timeoutMs) {
        return after(Duration.ofMillis(timeoutMs));
    }

    public static Deadline after(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("A timeout cannot be negative");
        }
        return new Deadline((timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toMillis(), nowMs());
    }

    public long remainingMs() {
        return Math.max(0, startMs + timeoutMs - nowMs());
    }

    public boolean hasPassed() {
        return remainingMs() == 0;
    }
}
