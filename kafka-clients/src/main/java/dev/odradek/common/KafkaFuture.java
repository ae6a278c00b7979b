package dev.odradek.common;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The result of an admin call. Stages added to it may run on the client's network thread, so they must not block. */
public final class KafkaFuture<T extends @Nullable Object> implements Future<T> {
    private final CompletableFuture<T> result;

    /** A step for {@link #thenApply}. */
    @FunctionalInterface
    public interface BaseFunction<A extends @Nullable Object, B extends @Nullable Object> {
        B apply(A value);
    }

    /** An action for {@link #whenComplete}. */
    @FunctionalInterface
    public interface BiConsumer<A, B> {
        void accept(@Nullable A value, @Nullable B failure);
    }

    public KafkaFuture(CompletableFuture<T> result) {
        this.result = result;
    }

    public static <U> KafkaFuture<U> completedFuture(U value) {
        return new KafkaFuture<>(CompletableFuture.completedFuture(value));
    }

    /** Completes when all have, and fails if any did. */
    public static KafkaFuture<Void> allOf(KafkaFuture<?>... futures) {
        return new KafkaFuture<>(CompletableFuture.allOf(
                Arrays.stream(futures).map(future -> future.result).toArray(CompletableFuture<?>[]::new)));
    }

    public CompletionStage<T> toCompletionStage() {
        return result.copy();
    }

    public <R> KafkaFuture<R> thenApply(BaseFunction<T, R> function) {
        return new KafkaFuture<>(result.thenApply(function::apply));
    }

    /** The action sees the failure itself, never a {@link CompletionException} around it. */
    public KafkaFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return new KafkaFuture<>(result.whenComplete((value, failure) ->
                action.accept(value, failure instanceof CompletionException ? failure.getCause() : failure)));
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        return result.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        return result.get(timeout, unit);
    }

    public T getNow(T valueIfAbsent) throws InterruptedException, ExecutionException {
        return isDone() ? get() : valueIfAbsent;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return result.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean isCancelled() {
        return result.isCancelled();
    }

    public boolean isCompletedExceptionally() {
        return result.isCompletedExceptionally();
    }

    @Override
    public boolean isDone() {
        return result.isDone();
    }
}
