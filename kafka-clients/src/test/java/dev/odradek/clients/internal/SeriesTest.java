package dev.odradek.clients.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class SeriesTest {
    @Test
    void forgetsOldMeasurementsExceptInTheTotal() {
        AtomicLong nowMs = new AtomicLong();
        Series series = new Series(nowMs::get);
        series.add(60);
        nowMs.set(40_000);
        series.add(20);
        assertThat(new double[] {series.perSecond(), series.average(), series.max()})
                .containsExactly(2, 40, 60);

        nowMs.set(70_000);
        assertThat(new double[] {series.perSecond(), series.average(), series.max()})
                .containsExactly(0.5, 20, 20);

        nowMs.set(200_000);
        assertThat(series.max()).isNaN();
        assertThat(series.total()).isEqualTo(80);
    }
}
