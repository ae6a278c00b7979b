package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.APACHE_4;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    private static final Unit RATE = new Unit("MB/s", true);
    private static final Unit COST = new Unit("s <&>", false);

    @TempDir
    Path folder;

    @Test
    void comparesEachSampleWithWhicheverPeerIsBetterInThatMeasure() {
        var results = new Results(folder);
        results.add(figures("lz4", RATE, ODRADEK, 900, 100, 200));
        results.add(figures("lz4", RATE, APACHE_3, 90, 80, 50));
        results.add(figures("lz4", RATE, APACHE_4, 50, 50, 95));
        results.add(figures("lz4", COST, ODRADEK, 2));
        results.add(figures("lz4", COST, APACHE_3, 10));
        results.add(figures("lz4", COST, APACHE_4, 8));
        results.add(figures("gzip", COST, ODRADEK, 0.5));

        assertThat(body(results))
                .containsExactly(
                        "|lz4|MB/s|200 (100 to 900)|80.0 (50.0 to 90.0)|50.0 (50.0 to 95.0)|4.00 (1.25 to 10.0)|",
                        "|lz4|s <&>|2.00|10.0|8.00|4.00|",
                        "|gzip|s <&>|0.500||||");
    }

    @Test
    void aLaterRunReplacesWholeRowsAndKeepsTheOthersInTheirOrder() {
        var first = new Results(folder);
        first.add(figures("lz4", RATE, ODRADEK, 1));
        first.add(figures("lz4", RATE, APACHE_3, 2));
        first.add(figures("gzip", COST, ODRADEK, 3));

        var second = new Results(folder);
        second.keepOtherRows();
        second.add(figures("lz4", RATE, ODRADEK, 4));

        assertThat(body(second)).containsExactly("|lz4|MB/s|4.00||||", "|gzip|s <&>|3.00||||");
    }

    @Test
    void theChartIsXmlWithABarForEachMeasureThatHasAPeer() throws Exception {
        var results = new Results(folder);
        results.add(figures("lz4", COST, ODRADEK, 2));
        results.add(figures("lz4", COST, APACHE_4, 7));
        results.add(figures("gzip", RATE, ODRADEK, 1));

        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(folder.resolve("performance.svg").toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("lz4: s <&>", "3.50x")
                .doesNotContain("gzip");
    }

    private static List<Figure> figures(String row, Unit unit, Implementation contender, double... values) {
        return Arrays.stream(values)
                .mapToObj(value -> new Figure(row, unit, contender, value))
                .toList();
    }

    private static List<String> body(Results results) {
        return results.table().stream()
                .skip(2)
                .map(line -> line.replaceAll(" *\\| *", "|"))
                .toList();
    }
}
