package dev.odradek.clients.producer;

import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.network.Alarm;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The account of {@code buffer.memory}. While brokers are the bottleneck it is always used up, and waking a thread for
 * each freed batch would cost more than filling the batch. So while threads wait, memory comes back in large portions,
 * and a running thread takes what the waiting ones do not need.
 */
final class BufferMemory {
    private static final int PORTIONS = 16;
    private static final long MAX_WITHHOLD_MS = 5;

    private final int totalBytes;
    private final Semaphore freeBytes;
    private final AtomicLong awaitedBytes = new AtomicLong();
    private final Alarm alarm;
    private final Runnable onShortage;

    /** Confined to the loop. */
    private int withheldBytes;

    /** {@code onShortage} runs on each thread that is about to wait. */
    BufferMemory(int totalBytes, ClientLoop loop, Runnable onShortage) {
        this.onShortage = onShortage;
        this.totalBytes = totalBytes;
        this.freeBytes = new Semaphore(totalBytes, true);
        this.alarm = new Alarm(loop.eventLoop(), this::handOver);
    }

    /** From any thread. Those who have to wait are served in order. */
    boolean reserve(int bytes, long waitMs) {
        if (freeBytes.availablePermits() - awaitedBytes.get() >= bytes && freeBytes.tryAcquire(bytes)) {
            return true;
        }
        awaitedBytes.addAndGet(bytes);
        try {
            onShortage.run();
            return freeBytes.tryAcquire(bytes, waitMs, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } finally {
            awaitedBytes.addAndGet(-bytes);
        }
    }

    /** From any thread, for a reservation that was not needed. */
    void cancel(int bytes) {
        freeBytes.release(bytes);
    }

    /** On the loop, for a batch that has ended. */
    void free(int bytes) {
        withheldBytes += bytes;
        if (!isShort() || withheldBytes >= totalBytes / PORTIONS) {
            handOver();
        } else {
            alarm.ringBy(Alarm.deadlineIn(MAX_WITHHOLD_MS));
        }
    }

    /** Whether a thread waits for memory. */
    boolean isShort() {
        return awaitedBytes.get() > 0;
    }

    private void handOver() {
        freeBytes.release(withheldBytes);
        withheldBytes = 0;
    }

    int totalBytes() {
        return totalBytes;
    }

    int availableBytes() {
        return freeBytes.availablePermits();
    }

    int waitingThreads() {
        return freeBytes.getQueueLength();
    }
}
