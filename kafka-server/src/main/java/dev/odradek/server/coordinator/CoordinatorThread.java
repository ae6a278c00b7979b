package dev.odradek.server.coordinator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.odradek.network.Alarm;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs tasks one at a time and in order, and outlives one that throws. It has a thread, which starts when it is first
 * needed. But waking that costs more than most tasks do, so an event loop that finds the queue idle runs its own brief
 * tasks, once it has finished with its sockets.
 */
final class CoordinatorThread implements Scheduler {
    /** After this many, a loop leaves the rest to the thread, or other loops could keep it from its sockets. */
    static final int MAX_TASKS_ON_A_LOOP = 256;

    private static final Logger LOG = LoggerFactory.getLogger(CoordinatorThread.class);
    private static final long STOP_WAIT_MS = 10_000;

    private record Task(Runnable work, boolean brief) {}

    private final ScheduledThreadPoolExecutor thread;
    private final Iterable<EventExecutor> loops;
    private final Queue<Task> tasks = new ArrayDeque<>();

    /** Whether the thread or a loop has been told to work the queue off. Nobody else takes from it meanwhile. */
    private boolean claimed;

    private boolean stopping;

    CoordinatorThread(String name, Iterable<EventExecutor> loops) {
        this.loops = loops;
        thread = new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory(name, true));
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    @Override
    public boolean post(Runnable task) {
        return add(new Task(task, false));
    }

    @Override
    public boolean postBrief(Runnable task) {
        return add(new Task(task, true));
    }

    private synchronized boolean add(Task task) {
        if (stopping) {
            return false;
        }
        if (!claimed) {
            EventExecutor loop = task.brief ? callingLoop() : null;
            if (loop != null) {
                loop.execute(this::workOnLoop);
            } else {
                thread.execute(this::workOnThread);
            }
            claimed = true;
        }
        tasks.add(task);
        return true;
    }

    private @Nullable EventExecutor callingLoop() {
        for (EventExecutor loop : loops) {
            if (loop.inEventLoop()) {
                return loop;
            }
        }
        return null;
    }

    private void workOnLoop() {
        for (int done = 0; ; done++) {
            Task task;
            synchronized (this) {
                if (!tasks.isEmpty() && (done == MAX_TASKS_ON_A_LOOP || !tasks.element().brief)) {
                    thread.execute(this::workOnThread);
                    return;
                }
                task = next();
            }
            if (task == null) {
                return;
            }
            run(task);
        }
    }

    /** One task at a time, so that alarms get their turn at the thread. */
    private void workOnThread() {
        Task task = next();
        if (task != null) {
            run(task);
            thread.execute(this::workOnThread);
        }
    }

    private synchronized @Nullable Task next() {
        claimed = !tasks.isEmpty();
        if (!claimed && stopping) {
            thread.shutdown();
        }
        return tasks.poll();
    }

    /** A stop drops the tasks that are not due, and so also those that the last tasks schedule. */
    @Override
    public Future<?> schedule(Runnable task, long delayMs) {
        try {
            return thread.schedule(() -> post(task), delayMs, MILLISECONDS);
        } catch (RejectedExecutionException stopped) {
            return CompletableFuture.completedFuture(null);
        }
    }

    /** It never interrupts, because that would close a log's file. */
    @Override
    public void stop() {
        synchronized (this) {
            stopping = true;
            if (!claimed) {
                thread.shutdown();
            }
        }
        try {
            if (!thread.awaitTermination(STOP_WAIT_MS, MILLISECONDS)) {
                LOG.warn("A coordinator is still waiting for the disk after {} ms; stopping without it", STOP_WAIT_MS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public long nowMs() {
        return Alarm.nowMs();
    }

    @Override
    public long dateMs() {
        return System.currentTimeMillis();
    }

    private static void run(Task task) {
        try {
            task.work.run();
        } catch (RuntimeException | Error e) {
            LOG.error("A coordinator's task failed", e);
        }
    }
}
