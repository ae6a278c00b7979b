package dev.odradek.server.replication;

import dev.odradek.server.support.Threads;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Where the writes to one log directory run. A write to the page cache takes microseconds, so it runs on the event
 * loop that has the data. Once one stalls, they go to this directory's own thread until it has been quick for a while.
 */
public final class DiskLane implements Executor {
    private static final long STALL_NS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long QUARANTINE_NS = TimeUnit.SECONDS.toNanos(1);

    private final ExecutorService worker = Threads.pool("disk-lane", 1);
    private volatile long slowUntilNs = System.nanoTime();
    private volatile boolean working;

    public boolean isSlow() {
        return working || slowUntilNs - System.nanoTime() > 0;
    }

    /** The queue is bounded by its users: one task for each connection and each followed partition. */
    @Override
    public void execute(Runnable write) {
        worker.execute(() -> {
            working = true;
            try {
                write.run();
            } finally {
                working = false;
            }
        });
    }

    void close() {
        worker.shutdown();
    }

    void onWriteFinished(long startedNs) {
        long nowNs = System.nanoTime();
        if (nowNs - startedNs > STALL_NS) {
            slowUntilNs = nowNs + QUARANTINE_NS;
        }
    }
}
