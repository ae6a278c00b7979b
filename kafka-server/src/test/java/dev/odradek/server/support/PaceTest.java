package dev.odradek.server.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
    private long rate = Long.MAX_VALUE;
    private long nowMs;
    private final Pace pace = new Pace(() -> rate, () -> TimeUnit.MILLISECONDS.toNanos(nowMs));

    /** Returns how many bytes went, in portions or in batches if those are larger. */
    private long copyFor(long durationMs, int batchBytes) {
        long bytes = 0;
        for (long endMs = nowMs + durationMs; nowMs < endMs; ) {
            long waitMs = pace.waitMs();
            if (waitMs == 0) {
                int portion = Math.max(batchBytes, pace.portionBytes());
                pace.charge(portion);
                bytes += portion;
            }
            nowMs += Math.max(1, waitMs);
        }
        return bytes;
    }

    @ParameterizedTest
    @CsvSource({"1000, 1", "100000, 16384", "100000, 1000000", "500000000, 1000000"})
    void holdsTheRateWhateverTheSizeOfTheBatches(long bytesPerSecond, int batchBytes) {
        rate = bytesPerSecond;
        assertThat(copyFor(300_000, batchBytes)).isCloseTo(300 * rate, withinPercentage(4));
    }

    @Test
    void aNewRateEndsALongWait() {
        rate = 0;
        pace.charge(1_000_000);
        assertThat(copyFor(10_000, 1)).isZero();
        rate = 10_000_000;
        assertThat(copyFor(5000, 1)).isCloseTo(5 * rate, withinPercentage(5));
        rate = Long.MAX_VALUE;
        assertThat(pace.isOn()).isFalse();
        assertThat(pace.waitMs()).isZero();
    }

    @Test
    void exemptBytesCountButAreSoonForgiven() {
        rate = 1000;
        for (; nowMs < 3_600_000; nowMs += 100) {
            pace.chargeExempt(1_000_000);
        }
        assertThat(pace.waitMs()).isPositive();
        nowMs += 4000;
        assertThat(pace.waitMs()).isZero();
    }
}
