package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.APACHE_4;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Row ROW = new Row("row", 1, 1, List.of());

    @Test
    void comparesMediansWithWhicheverPeerIsBetterInEachColumn() {
        var report = new Report(List.of(
                new Sample(ROW, ODRADEK, 900, 1),
                new Sample(ROW, ODRADEK, 100, 9),
                new Sample(ROW, ODRADEK, 200, 2),
                new Sample(ROW, APACHE_3, 70, 10),
                new Sample(ROW, APACHE_3, 90, 10),
                new Sample(ROW, APACHE_4, 50, 8)));

        assertThat(report.lines().stream().skip(1).map(line -> line.replaceAll(" {2,}", "|")))
                .containsExactly(
                        "row|Odradek|200.0 (100.0 to 900.0)|2.00 (1.00 to 9.00)",
                        "row|Apache Kafka 3.9.2|80.0 (70.0 to 90.0)|10.00 (10.00 to 10.00)",
                        "row|Apache Kafka 4.4.0|50.0|8.00",
                        "row|Odradek / the better peer|2.50x|0.25x");
    }
}
