package dev.odradek.server.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoordinatorThreadTest {
    @Test
    void dropsAnAlarmThatIsSetWhileItStops() {
        CoordinatorThread thread = new CoordinatorThread("stopping");
        thread.stop();

        assertThat(thread.schedule(() -> {}, 60_000).isDone()).isTrue();
        assertThat(thread.post(() -> {})).isFalse();
    }
}
