package dev.odradek.clients.internal;

import dev.odradek.common.KafkaException;
import dev.odradek.common.errors.ApiException;
import dev.odradek.common.errors.ConcurrentTransactionsException;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.network.Transport;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one thread of a client, to which all its network state is confined, and the calls that are being tried there. */
public final class ClientLoop {
    /** Only a callback of the application can hold the thread up, and closing does not wait for that for ever. */
    private static final long STOP_TIMEOUT_MS = 5000;

    /** A transaction that follows another at once waits for its markers, which take about one round trip. */
    private static final Backoff WHILE_MARKERS_ARE_WRITTEN = new Backoff(2, 50);

    private final EventLoopGroup group;
    private final EventLoop loop;
    private final Backoff backoff;
    private final Set<Call<?>> calls = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile @Nullable KafkaException latestFailure;

    ClientLoop(String clientId, Backoff backoff) {
        this.group = Transport.eventLoops("odradek-" + clientId, 1);
        this.loop = group.next();
        this.backoff = backoff;
    }

    public EventLoop eventLoop() {
        return loop;
    }

    public Backoff backoff() {
        return backoff;
    }

    public boolean isCurrentThread() {
        return loop.inEventLoop();
    }

    /** From any thread. Returns false if the loop has stopped; a task that was taken does run. */
    public boolean execute(Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    public Future<?> schedule(Runnable task, long delayMs) {
        return loop.schedule(task, delayMs, TimeUnit.MILLISECONDS);
    }

    /** The last passing failure of any call, to explain a timeout that is not the call's own. */
    public @Nullable KafkaException latestFailure() {
        return latestFailure;
    }

    /**
     * From any thread: runs {@code attempt} on the loop until it ends in anything but a {@link RetriableException}, or
     * the time is up. Cancelling the result stops further tries.
     *
     * @param doing for the message of a timeout, such as {@code listing topics}
     */
    public <T> CompletableFuture<T> retry(String doing, Deadline deadline, Supplier<CompletableFuture<T>> attempt) {
        Call<T> call = new Call<>(doing, deadline, attempt);
        calls.add(call);
        call.result.whenComplete((value, failure) -> calls.remove(call));
        if (closed || !execute(call::start)) {
            call.result.completeExceptionally(closedClient());
        }
        return call.result;
    }

    /**
     * Like {@link #retry}, with a result for each key. An attempt gets the results that are still open and completes
     * those that it can. To leave some for the next try, it fails with the reason.
     */
    public <K, V> Map<K, CompletableFuture<V>> retryEach(
            String doing,
            Deadline deadline,
            Collection<K> keys,
            Function<Map<K, CompletableFuture<V>>, CompletableFuture<Void>> attempt) {
        Map<K, CompletableFuture<V>> results = new LinkedHashMap<>();
        keys.forEach(key -> results.put(key, new CompletableFuture<>()));
        retry(doing, deadline, () -> {
                    Map<K, CompletableFuture<V>> open = new LinkedHashMap<>(results);
                    open.values().removeIf(Future::isDone);
                    return open.isEmpty() ? CompletableFuture.allOf() : attempt.apply(open);
                })
                .whenComplete((ignored, failure) -> results.forEach((key, result) -> {
                    if (!result.isDone()) {
                        result.completeExceptionally(
                                failure != null
                                        ? failure
                                        : new ApiException("The broker left " + key + " out of its answer"));
                    }
                }));
        return Collections.unmodifiableMap(results);
    }

    /** Completes, never exceptionally, when the calls that are under way have ended. */
    public CompletableFuture<?> whenIdle() {
        return CompletableFuture.allOf(calls.stream().map(call -> call.result).toArray(CompletableFuture<?>[]::new))
                .handle((value, failure) -> true);
    }

    /** Waits, for a client that is closing. An interrupt ends the wait and stays set; the loop itself does not wait. */
    public void awaitQuietly(Future<?> work, Deadline deadline) {
        try {
            work.get(isCurrentThread() ? 0 : deadline.remainingMs(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | java.util.concurrent.TimeoutException ignored) {
            // Closing goes ahead however the work ended, and reports what is left undone.
        }
    }

    /** Fails the open calls, runs {@code lastTask} on the loop and stops the thread. */
    void close(Runnable lastTask) {
        closed = true;
        CompletableFuture<Boolean> finished = new CompletableFuture<>();
        boolean taken = execute(() -> {
            calls.forEach(call -> call.result.completeExceptionally(closedClient()));
            lastTask.run();
            finished.complete(true);
        });
        group.shutdownGracefully(0, STOP_TIMEOUT_MS, TimeUnit.MILLISECONDS);
        if (taken) {
            awaitQuietly(finished, Deadline.after(STOP_TIMEOUT_MS));
        }
    }

    static KafkaException closedClient() {
        return new KafkaException("The client was closed before the call finished");
    }

    private final class Call<T> {
        private final CompletableFuture<T> result = new CompletableFuture<>();
        private final String doing;
        private final Deadline deadline;
        private final Supplier<CompletableFuture<T>> attempt;
        private int failures;
        private @Nullable KafkaException lastCause;

        Call(String doing, Deadline deadline, Supplier<CompletableFuture<T>> attempt) {
            this.doing = doing;
            this.deadline = deadline;
            this.attempt = attempt;
        }

        void start() {
            Future<?> timer = schedule(
                    () -> result.completeExceptionally(Errors.timeout(deadline.timeoutMs(), doing, lastCause)),
                    deadline.remainingMs());
            result.whenComplete((value, failure) -> timer.cancel(false));
            tryOnce();
        }

        private void tryOnce() {
            if (!result.isDone()) {
                // Composed, so that an attempt which throws counts as one that failed.
                CompletableFuture.completedFuture(attempt)
                        .thenCompose(Supplier::get)
                        .whenComplete(this::onOutcome);
            }
        }

        private void onOutcome(T value, @Nullable Throwable failure) {
            if (failure == null) {
                result.complete(value);
                return;
            }
            lastCause = Errors.from(failure);
            if (lastCause instanceof RetriableException && !closed) {
                latestFailure = lastCause;
                Backoff pause =
                        lastCause instanceof ConcurrentTransactionsException ? WHILE_MARKERS_ARE_WRITTEN : backoff;
                schedule(this::tryOnce, pause.afterFailures(++failures));
            } else {
                result.completeExceptionally(lastCause);
            }
        }
    }
}
