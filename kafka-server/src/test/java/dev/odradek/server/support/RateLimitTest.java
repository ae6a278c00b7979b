package dev.odradek.server.support;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RateLimitTest {
    private static final long SECOND = 1_000_000_000;

    private final RateLimit limit = new RateLimit(10_000);

    @Test
    void startsWithASecondOfCreditAndThenOwesAtTheRate() {
        limit.setRate(100);
        assertThat(limit.record(100, 0)).isZero();
        assertThat(limit.record(250, 0)).isEqualTo(5 * SECOND / 2);
        assertThat(limit.delayNs(2 * SECOND)).isEqualTo(SECOND / 2);
    }

    @Test
    void idleTimeEarnsCreditUpToTheBound() {
        limit.setRate(100);
        limit.record(0, 0);
        assertThat(limit.record(1100, 1000 * SECOND)).isEqualTo(SECOND);
    }

    @Test
    void aDebtIsPaidAtTheNewRateAndForgivenWhenTheLimitGoes() {
        limit.setRate(100);
        limit.record(1100, 0);
        limit.setRate(1000);
        assertThat(limit.delayNs(0)).isEqualTo(SECOND);
        limit.setRate(Double.POSITIVE_INFINITY);
        assertThat(limit.record(1e12, 0)).isZero();
        limit.setRate(100);
        assertThat(limit.delayNs(0)).isZero();
    }
}
