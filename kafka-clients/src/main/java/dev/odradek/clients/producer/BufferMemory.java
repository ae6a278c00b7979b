package dev.odradek.clients.producer;

import dev.odradek.common.errors.InterruptException;
import dev.odradek.network.Alarm;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The account of {@code buffer.memory}. While brokers are the bottleneck it is always used up. Waking a thread for each
 * freed batch would then cost more than filling the batch, and waking several would have them fight over one batch. So
 * memory comes back in large portions, each of which wakes the longest waiting thread alone. That thread goes on to
 * take what the others do not need. All are woken once a portion lies unused.
 */
final class BufferMemory {
    private static final int PORTIONS = 16;
    private static final long MAX_WITHHOLD_MS = 5;

    private record Waiter(int bytes, CountDownLatch granted) {}

    private final int totalBytes;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private final Alarm alarm;
    private final Runnable onShortage;
    private int freeBytes;
    private int withheldBytes;
    private long awaitedBytes;

    /** {@code onShortage} runs on each thread that is about to wait. */
    BufferMemory(int totalBytes, ScheduledExecutorService timer, Runnable onShortage) {
        this.onShortage = onShortage;
        this.totalBytes = totalBytes;
        this.freeBytes = totalBytes;
        this.alarm = new Alarm(timer, this::onAlarm);
    }

    /** From any thread. Those who have to wait are served in order. */
    boolean reserve(int bytes, long waitMs) {
        Waiter waiter;
        synchronized (this) {
            if (freeBytes - awaitedBytes >= bytes) {
                freeBytes -= bytes;
                return true;
            }
            waiter = new Waiter(bytes, new CountDownLatch(1));
            waiters.add(waiter);
            awaitedBytes += bytes;
        }
        onShortage.run();
        try {
            return waiter.granted.await(waitMs, TimeUnit.MILLISECONDS) || !giveUp(waiter);
        } catch (InterruptedException e) {
            if (!giveUp(waiter)) {
                cancel(bytes);
            }
            throw new InterruptException(e);
        }
    }

    /** False if it is too late for that, because the memory has been granted. */
    private synchronized boolean giveUp(Waiter waiter) {
        if (!waiters.remove(waiter)) {
            return false;
        }
        awaitedBytes -= waiter.bytes;
        grant(1);
        return true;
    }

    /** From any thread, for a reservation that was not needed. */
    synchronized void cancel(int bytes) {
        freeBytes += bytes;
        grant(1);
    }

    /** On the loop, for a batch that has ended. */
    synchronized void free(int bytes) {
        withheldBytes += bytes;
        if (waiters.isEmpty() || withheldBytes >= totalBytes / PORTIONS) {
            handOver(1);
        } else {
            alarm.ringBy(Alarm.deadlineIn(MAX_WITHHOLD_MS));
        }
    }

    private synchronized void onAlarm() {
        handOver(freeBytes >= totalBytes / PORTIONS ? waiters.size() : 1);
    }

    private void handOver(int maxThreads) {
        freeBytes += withheldBytes;
        withheldBytes = 0;
        grant(maxThreads);
        if (firstWaiterFits()) {
            alarm.ringBy(Alarm.deadlineIn(MAX_WITHHOLD_MS));
        }
    }

    private void grant(int maxThreads) {
        for (int woken = 0; woken < maxThreads && firstWaiterFits(); woken++) {
            Waiter first = waiters.remove();
            awaitedBytes -= first.bytes;
            freeBytes -= first.bytes;
            first.granted.countDown();
        }
    }

    private boolean firstWaiterFits() {
        return !waiters.isEmpty() && waiters.element().bytes <= freeBytes;
    }

    synchronized boolean isShort() {
        return !waiters.isEmpty();
    }

    int totalBytes() {
        return totalBytes;
    }

    synchronized int availableBytes() {
        return freeBytes;
    }

    synchronized int waitingThreads() {
        return waiters.size();
    }
}
