package dev.odradek.server.log;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads on which the logs do their slow work, their clock, and where their disk errors go. */
final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    /** So that neither a long sync nor a long unlink holds up retention and the checkpoints. */
    private static final int THREADS = 3;

    interface Task {
        void run() throws IOException;
    }

    interface Step<T> {
        void run(T item) throws IOException;
    }

    private final LongSupplier clockMs;
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            THREADS, new DefaultThreadFactory("log-chores", true), new ThreadPoolExecutor.DiscardPolicy());
    private final CompletableFuture<IOException> firstFailure = new CompletableFuture<>();

    Chores(LongSupplier clockMs) {
        this.clockMs = clockMs;
        // The next start removes what is left to delete.
        threads.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    long nowMs() {
        return clockMs.getAsLong();
    }

    void onFailure(Consumer<IOException> listener) {
        firstFailure.thenAccept(listener);
    }

    boolean hasFailed() {
        return firstFailure.isDone();
    }

    /** Reports a failed write, and returns what to throw. */
    UncheckedIOException failed(IOException cause) {
        firstFailure.complete(cause);
        return new UncheckedIOException(cause);
    }

    void every(long periodMs, Task task) {
        threads.scheduleWithFixedDelay(() -> attempt(task), periodMs, periodMs, TimeUnit.MILLISECONDS);
    }

    void deleteLater(List<Path> paths, long delayMs) {
        for (Path path : paths) {
            threads.schedule(() -> deleteQuietly(path), delayMs, TimeUnit.MILLISECONDS);
        }
    }

    /** Waits for the tasks that are running. They are not interrupted, since that would close shared files. */
    void stop() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(1, TimeUnit.MINUTES)) {
                firstFailure.complete(new IOException("The disk has not answered for a minute"));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs a step for each item on up to so many threads. After a failure no more begin, and the first is thrown. */
    static <T> void inParallel(Collection<T> items, int maxThreads, Step<T> step) throws IOException {
        Queue<T> left = new ConcurrentLinkedQueue<>(items);
        Runnable worker = () -> {
            try {
                for (T item = left.poll(); item != null; item = left.poll()) {
                    step.run(item);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                left.clear();
            }
        };
        CompletableFuture<?>[] workers = new CompletableFuture<?>[Math.min(maxThreads, items.size())];
        Arrays.setAll(
                workers, i -> CompletableFuture.runAsync(worker, task -> new Thread(task, "log-worker-" + i).start()));
        try {
            CompletableFuture.allOf(workers).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException unchecked) {
                throw unchecked.getCause();
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private void attempt(Task task) {
        try {
            task.run();
        } catch (IOException e) {
            LOG.error("A log directory has failed: {}", e.toString());
            firstFailure.complete(e);
        } catch (RuntimeException e) {
            LOG.error("A background task of the logs has failed", e);
        }
    }

    /** Nothing depends on a deletion, and the next start tries again. */
    private static void deleteQuietly(Path path) {
        try {
            Disk.deleteTree(path);
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}", path, e.toString());
        }
    }
}
