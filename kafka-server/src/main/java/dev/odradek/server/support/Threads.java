package dev.odradek.server.support;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Named daemon threads. */
public final class Threads {
    private Threads() {}

    /** Up to {@code size} threads, which exist only while there is work. A pool of one keeps its tasks in order. */
    public static ThreadPoolExecutor pool(String name, int size) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size,
                size,
                10,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory(name, true),
                new ThreadPoolExecutor.DiscardPolicy());
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** Threads beyond a smaller size end when their tasks do. */
    public static void resize(ThreadPoolExecutor pool, int size) {
        // The core size may never exceed the maximum.
        pool.setMaximumPoolSize(Math.max(size, pool.getCorePoolSize()));
        pool.setCorePoolSize(size);
        pool.setMaximumPoolSize(size);
    }

    /** Shuts down and waits up to a minute for the running tasks, without interrupting them. False if they go on. */
    public static boolean finish(ExecutorService threads) {
        threads.shutdown();
        try {
            return threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    /** One thread, which forgets a cancelled task at once and drops the delayed ones at shutdown. */
    public static ScheduledExecutorService timer(String name) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(
                1, new DefaultThreadFactory(name, true), new ThreadPoolExecutor.DiscardPolicy());
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return timer;
    }
}
