package dev.odradek.server.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class AlarmsTest {
    private record Timer(long atMs, Runnable task) {}

    private final List<Timer> timers = new ArrayList<>();
    private final List<String> rung = new ArrayList<>();
    private final Alarms alarms = new Alarms(new LateToCancel());
    private long nowMs;

    /** Runs every timer, as if each had been due just before it was cancelled. */
    private final class LateToCancel implements Scheduler {
        @Override
        public boolean post(Runnable task) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Future<?> schedule(Runnable task, long delayMs) {
            timers.add(new Timer(nowMs + delayMs, task));
            return new CompletableFuture<>();
        }

        @Override
        public void stop() {}

        @Override
        public long nowMs() {
            return nowMs;
        }

        @Override
        public long dateMs() {
            return nowMs;
        }
    }

    @Test
    void oneThatIsPutOffRingsOnceAtItsLastTimeAndTakesTwoTimers() {
        set(10, "first");
        set(Tenure.NEVER, "second");
        set(20, "third");
        set(30, "fourth");

        assertThat(passTime()).containsExactly("fourth at 30");
        assertThat(timers).hasSize(2);
    }

    @Test
    void oneThatIsBroughtForwardRingsOnlyThen() {
        set(30, "first");
        set(10, "second");

        assertThat(passTime()).containsExactly("second at 10");
    }

    @Test
    void oneThatIsSetToNeverStaysSilent() {
        set(10, "first");
        set(Tenure.NEVER, "second");

        assertThat(passTime()).isEmpty();
        assertThat(timers).hasSize(1);
    }

    @Test
    void oneThatIsDroppedStaysSilent() {
        set(10, "first");
        alarms.drop("name");
        set(20, "second");
        alarms.dropAll();

        assertThat(passTime()).isEmpty();
    }

    private void set(long atMs, String sound) {
        alarms.set("name", atMs, () -> rung.add(sound + " at " + nowMs));
    }

    private List<String> passTime() {
        for (; nowMs <= 100; nowMs++) {
            timers.stream().filter(timer -> timer.atMs == nowMs).toList().forEach(timer -> timer.task.run());
        }
        return rung;
    }
}
