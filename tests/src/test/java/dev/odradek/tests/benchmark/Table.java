package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The benchmark's table, in Markdown whose columns also line up on a terminal. */
final class Table {
    private static final List<Implementation> CONTENDERS =
            List.of(Implementation.ODRADEK, Implementation.APACHE_3, Implementation.APACHE_4);

    private Table() {}

    static List<String> lines(List<Comparison> comparisons) {
        List<String> heading = cells("Row", "Measure", CONTENDERS.stream().map(Implementation::label), "Times better");
        List<List<String>> rows = new ArrayList<>(List.of(heading, Collections.nCopies(heading.size(), "---")));
        for (Comparison comparison : comparisons) {
            rows.add(cells(
                    comparison.row(),
                    comparison.unit().label(),
                    CONTENDERS.stream().map(comparison::spread).map(Table::text),
                    text(comparison.advantage())));
        }
        var format = new StringBuilder("|");
        IntStream.range(0, heading.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .forEach(width -> format.append(" %-").append(width).append("s |"));
        return rows.stream()
                .map(row -> format.toString().formatted(row.toArray()))
                .toList();
    }

    private static List<String> cells(String row, String measure, Stream<String> contenders, String advantage) {
        return Stream.of(Stream.of(row, measure), contenders, Stream.of(advantage))
                .flatMap(cells -> cells)
                .toList();
    }

    private static String text(Optional<Spread> spread) {
        return spread.map(Spread::toString).orElse("");
    }
}
