package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/** The benchmark's table: each contender's median and range, and how many times better ours is than the better peer. */
record Report(List<Figure> figures) {
    static final List<Implementation> CONTENDERS = List.of(ODRADEK, Implementation.APACHE_3, Implementation.APACHE_4);

    private static final String LINE = "%-18s %-22s %-22s %-22s %-22s %s";

    List<String> lines() {
        List<Object> heading = new ArrayList<>(List.of("Row", "Measure"));
        CONTENDERS.forEach(contender -> heading.add(contender.label()));
        heading.add("Times better");
        List<String> lines = new ArrayList<>(List.of(LINE.formatted(heading.toArray())));
        figures.stream()
                .collect(groupingBy(figure -> List.of(figure.row(), figure.unit()), LinkedHashMap::new, toList()))
                .values()
                .forEach(alike -> lines.add(line(alike)));
        return lines;
    }

    /** A line for each measure and contender. */
    List<String> progress() {
        return figures.stream()
                .collect(groupingBy(
                        figure -> List.of(figure.row(), figure.unit(), figure.contender()),
                        LinkedHashMap::new,
                        toList()))
                .values()
                .stream()
                .map(alike -> "  %s, %s: %s %s"
                        .formatted(
                                alike.get(0).row(),
                                alike.get(0).contender().label(),
                                summary(values(alike, alike.get(0).contender())),
                                alike.get(0).unit().label()))
                .toList();
    }

    private static String line(List<Figure> alike) {
        Figure.Unit unit = alike.get(0).unit();
        List<Object> cells = new ArrayList<>(List.of(alike.get(0).row(), unit.label()));
        double[] ours = values(alike, ODRADEK);
        List<Double> advantages = new ArrayList<>();
        for (Implementation contender : CONTENDERS) {
            double[] values = values(alike, contender);
            cells.add(summary(values));
            if (contender != ODRADEK && values.length > 0 && ours.length > 0) {
                advantages.add(unit.higherIsBetter() ? median(ours) / median(values) : median(values) / median(ours));
            }
        }
        cells.add(advantages.stream()
                .min(Double::compare)
                .map(least -> String.format(Locale.ROOT, "%.2fx", least))
                .orElse("-"));
        return LINE.formatted(cells.toArray());
    }

    private static double[] values(List<Figure> alike, Implementation contender) {
        return alike.stream()
                .filter(figure -> figure.contender() == contender)
                .mapToDouble(Figure::value)
                .sorted()
                .toArray();
    }

    private static String summary(double[] sorted) {
        if (sorted.length == 0) {
            return "-";
        }
        String range = " (%s to %s)".formatted(number(sorted[0]), number(sorted[sorted.length - 1]));
        return number(median(sorted)) + (sorted.length > 1 ? range : "");
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** With about three digits. */
    static String number(double value) {
        return String.format(Locale.ROOT, value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }
}
