package dev.odradek.network;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One timer for many deadlines, most of which are never reached. It is only ever brought forward, so steady traffic
 * sets it about once per timeout, not once per request. Ringing forgets all deadlines, so the action must look at
 * what is really due, and set it for the rest. Thread-safe.
 */
public final class Alarm {
    public static final long NEVER = Long.MAX_VALUE;

    private final ScheduledExecutorService timer;
    private final Runnable action;
    private @Nullable Future<?> scheduled;
    private long ringsAtMs = NEVER;

    public Alarm(ScheduledExecutorService timer, Runnable action) {
        this.timer = timer;
        this.action = action;
    }

    /** The clock of the deadlines, which never steps back. */
    public static long nowMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    public static long deadlineIn(long timeoutMs) {
        return nowMs() + Math.min(timeoutMs, NEVER / 2);
    }

    public synchronized void ringBy(long deadlineMs) {
        if (deadlineMs < ringsAtMs) {
            clear();
            ringsAtMs = deadlineMs;
            scheduled = timer.schedule(this::ring, deadlineMs - nowMs(), TimeUnit.MILLISECONDS);
        }
    }

    private void ring() {
        clear();
        action.run();
    }

    public synchronized void clear() {
        if (scheduled != null) {
            scheduled.cancel(false);
            scheduled = null;
        }
        ringsAtMs = NEVER;
    }
}
