package dev.odradek.clients.internal;

import io.netty.channel.EventLoop;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A timer that rings at the earliest of the times asked of it, and then forgets them all. Confined to its loop. */
public final class Alarm {
    private final EventLoop loop;
    private final Runnable action;
    private @Nullable Future<?> timer;
    private long dueMs;

    public Alarm(EventLoop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    /** The time is on the clock of {@link Deadline#nowMs}. */
    public void ringBy(long timeMs) {
        if (timer != null) {
            if (dueMs <= timeMs) {
                return;
            }
            timer.cancel(false);
        }
        dueMs = timeMs;
        timer = loop.schedule(this::ring, timeMs - Deadline.nowMs(), TimeUnit.MILLISECONDS);
    }

    private void ring() {
        timer = null;
        action.run();
    }
}
