package dev.odradek.clients.producer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BufferMemoryTest {
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final BufferMemory memory = new BufferMemory(1600, timer, () -> {});

    @AfterEach
    void stopTimer() {
        timer.shutdownNow();
    }

    private CompletableFuture<Boolean> waitFor(int bytes) {
        int before = memory.waitingThreads();
        var granted =
                CompletableFuture.supplyAsync(() -> memory.reserve(bytes, 60_000), task -> new Thread(task).start());
        await().until(() -> memory.waitingThreads() > before);
        return granted;
    }

    @Test
    void everyWaiterIsServedFromOneLargeReturn() {
        assertThat(memory.reserve(1600, 0)).isTrue();
        List<CompletableFuture<Boolean>> waiters = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            waiters.add(waitFor(10));
        }
        memory.free(1600);
        assertThat(waiters).allSatisfy(waiter -> assertThat(waiter.join()).isTrue());
        assertThat(memory.availableBytes()).isEqualTo(1550);
    }

    @Test
    void smallRequestsCannotStarveALargeOne() {
        assertThat(memory.reserve(1600, 0)).isTrue();
        var large = waitFor(1000);
        memory.free(900);
        assertThat(memory.reserve(10, 0)).isFalse();
        memory.free(99);
        memory.free(1);
        assertThat(large.join()).isTrue();
        assertThat(memory.availableBytes()).isZero();
    }
}
