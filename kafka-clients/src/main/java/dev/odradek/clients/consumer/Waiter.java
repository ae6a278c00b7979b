package dev.odradek.clients.consumer;

import dev.odradek.clients.internal.Errors;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.common.errors.WakeupException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Where the application's thread sleeps until the loop has news for it, or another thread wakes it up. */
final class Waiter {
    private final Semaphore news = new Semaphore(0);
    private final AtomicBoolean woken = new AtomicBoolean();
    private boolean closing;

    /** From any thread. News that arrives before the sleep prevents it. */
    void signal() {
        if (news.availablePermits() == 0) {
            news.release();
        }
    }

    /** From any thread. */
    void wakeup() {
        woken.set(true);
        signal();
    }

    /** The usual way to stop is a wakeup and then a close, whose last commit must go through. */
    void ignoreWakeups() {
        closing = true;
    }

    void throwIfWoken() {
        if (!closing && woken.getAndSet(false)) {
            throw new WakeupException();
        }
        if (Thread.interrupted()) {
            throw new InterruptException(new InterruptedException());
        }
    }

    /** May return early. */
    void sleep(long maxMs) {
        throwIfWoken();
        try {
            boolean unused = news.tryAcquire(maxMs, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    /** Waits for a call that has a deadline of its own. A wakeup or an interrupt cancels it. */
    <T> T await(CompletableFuture<T> call) {
        call.whenComplete((value, failure) -> signal());
        try {
            while (!call.isDone()) {
                sleep(Long.MAX_VALUE);
            }
        } finally {
            call.cancel(false);
            signal(); // In case the wait used up news that was meant for an enclosing poll.
        }
        return resultOf(call);
    }

    static <T> T resultOf(CompletableFuture<T> done) {
        try {
            return done.join();
        } catch (CompletionException e) {
            throw Errors.from(e);
        }
    }
}
