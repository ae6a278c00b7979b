package dev.odradek.server.coordinator;

import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.concurrent.Future;

/** Runs a coordinator's tasks one at a time and in order, and tells them the time. */
public interface Scheduler {
    /** False once it is stopping. */
    boolean post(Runnable task);

    /** As {@link #post}, for a task that an event loop can afford: its work is for one group or one transaction. */
    default boolean postBrief(Runnable task) {
        return post(task);
    }

    /** Posts the task after a delay. Cancelling comes too late once it is due. */
    Future<?> schedule(Runnable task, long delayMs);

    /** Finishes what was posted, and drops what is not due. */
    void stop();

    /** For deadlines: it never steps, and has nothing to do with the date. */
    long nowMs();

    /** For records: it may step either way. */
    long dateMs();

    static Scheduler onThread(String name) {
        return onThreadOr(List.of(), name);
    }

    /** Lets each of {@code loops} run the brief tasks that it posts. It must be stopped before they are. */
    static Scheduler onThreadOr(Iterable<EventExecutor> loops, String name) {
        return new CoordinatorThread(name, loops);
    }
}
