package dev.odradek.server.network;

import io.netty.channel.EventLoop;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The time for which a connection is not served because it has exceeded a quota. It belongs to the event loop. */
final class Pause {
    private final EventLoop loop;
    private final Runnable resume;
    private @Nullable Future<?> timer;
    private long endsNs;

    Pause(EventLoop loop, Runnable resume) {
        this.loop = loop;
        this.resume = resume;
    }

    /** Delays overlap and do not add up, since each is the whole debt of one quota. */
    void extendTo(long delayNs, long nowNs) {
        if (delayNs <= remainingNs(nowNs)) {
            return;
        }
        cancel();
        endsNs = nowNs + delayNs;
        timer = loop.schedule(this::end, delayNs, TimeUnit.NANOSECONDS);
    }

    boolean isOn() {
        return timer != null;
    }

    /** Rounded down, so that a client which waits by itself does not wait longer than it must. */
    int remainingMs(long nowNs) {
        return (int) Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(remainingNs(nowNs)));
    }

    private long remainingNs(long nowNs) {
        return isOn() ? Math.max(0, endsNs - nowNs) : 0;
    }

    void cancel() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }

    private void end() {
        timer = null;
        resume.run();
    }
}
