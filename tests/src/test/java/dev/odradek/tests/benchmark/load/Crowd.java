package dev.odradek.tests.benchmark.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.Callback;

/** Many clients in one process. Each has a thread, which repeats one step until the benchmark has seen enough. */
final class Crowd {
    private final List<Thread> threads;
    private volatile boolean stopped;

    <C> Crowd(List<C> clients, Consumer<C> step) {
        threads = clients.stream()
                .map(client -> new Thread(() -> {
                    while (!stopped) {
                        step.accept(client);
                    }
                }))
                .toList();
        threads.forEach(Thread::start);
    }

    /** A reading of how much a count has grown since the last one. */
    static Supplier<Map<String, ? extends Number>> growthOf(String name, LongAdder count) {
        long[] reported = {0};
        return () -> {
            long before = reported[0];
            reported[0] = count.sum();
            return Map.of(name, reported[0] - before);
        };
    }

    static Callback countingIn(LongAdder acknowledged) {
        return (position, failure) -> {
            if (failure != null) {
                Marks.fail("A record was not stored: " + failure);
            }
            acknowledged.increment();
        };
    }

    /** Fails the program if {@code condition} takes over a minute to hold. */
    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        for (long deadlineNs = System.nanoTime() + MINUTES.toNanos(1); !condition.getAsBoolean(); ) {
            if (System.nanoTime() - deadlineNs > 0) {
                Marks.fail("Gave up waiting until " + what);
            }
            MILLISECONDS.sleep(10);
        }
    }

    /** Returns once each thread has finished its step. */
    void stop() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
