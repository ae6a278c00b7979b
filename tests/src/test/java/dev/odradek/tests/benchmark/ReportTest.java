package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.APACHE_4;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Unit RATE = new Unit("MB/s", true);
    private static final Unit COST = new Unit("s", false);

    @Test
    void comparesMediansWithWhicheverPeerIsBetterInEachMeasure() {
        var report = new Report(List.of(
                new Figure("row", RATE, ODRADEK, 900),
                new Figure("row", COST, ODRADEK, 2),
                new Figure("row", RATE, ODRADEK, 100),
                new Figure("row", RATE, ODRADEK, 200),
                new Figure("row", RATE, APACHE_3, 70),
                new Figure("row", RATE, APACHE_3, 90),
                new Figure("row", COST, APACHE_3, 10),
                new Figure("row", RATE, APACHE_4, 50),
                new Figure("row", COST, APACHE_4, 8),
                new Figure("alone", COST, ODRADEK, 1)));

        assertThat(report.lines().stream().skip(1).map(line -> line.replaceAll(" {2,}", "|")))
                .containsExactly(
                        "row|MB/s|200 (100 to 900)|80.0 (70.0 to 90.0)|50.0|2.50x",
                        "row|s|2.00|10.0|8.00|4.00x",
                        "alone|s|1.00|-|-|-");
    }
}
