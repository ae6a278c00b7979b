package dev.odradek.clients.consumer;

import java.util.ConcurrentModificationException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Lets one thread at a time use a consumer, until it is closed. */
final class UseGuard {
    /** Never waited for. It reports a second thread, which could otherwise free a buffer that the first is reading. */
    private final ReentrantLock inUse = new ReentrantLock();

    private boolean closed;

    /** Runs the action unless the consumer is closed. Its callbacks may use the consumer until it calls {@link #markClosed}. */
    void runIfOpen(Runnable action) {
        enter();
        try {
            if (!closed) {
                action.run();
            }
        } finally {
            inUse.unlock();
        }
    }

    void markClosed() {
        closed = true;
    }

    void run(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    <T> T call(Supplier<T> action) {
        enter();
        try {
            if (closed) {
                throw new IllegalStateException("The consumer is closed");
            }
            return action.get();
        } finally {
            inUse.unlock();
        }
    }

    private void enter() {
        if (!inUse.tryLock()) {
            throw new ConcurrentModificationException(
                    "A KafkaConsumer is for one thread at a time. To stop it from another, call wakeup");
        }
    }
}
