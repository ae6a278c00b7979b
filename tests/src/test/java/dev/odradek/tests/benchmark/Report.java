package dev.odradek.tests.benchmark;

import static dev.odradek.tests.harness.Implementation.ODRADEK;

import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** The benchmark's table: for each row, each server's median and range, and ours against the better peer's. */
record Report(List<Sample> samples) {
    private static final String LINE = "%-14s %-26s %-24s %s";

    List<String> lines() {
        List<String> lines = new ArrayList<>(List.of(LINE.formatted("Row", "Server", "MB/s", "Broker CPU s/GB")));
        for (Row row : samples.stream().map(Sample::row).distinct().toList()) {
            for (Implementation server : servers()) {
                lines.add(LINE.formatted(
                        row.name(),
                        server.label(),
                        summary(values(row, server, Sample::megabytesPerSecond), "%.1f"),
                        summary(values(row, server, Sample::cpuSecondsPerGigabyte), "%.2f")));
            }
            if (servers().contains(ODRADEK) && servers().size() > 1) {
                lines.add(ratios(row));
            }
        }
        return lines;
    }

    /** The better peer is chosen for each column: the faster, and the more frugal. */
    private String ratios(Row row) {
        double throughput = median(values(row, ODRADEK, Sample::megabytesPerSecond))
                / peers(row, Sample::megabytesPerSecond).max().orElseThrow();
        double cpu = median(values(row, ODRADEK, Sample::cpuSecondsPerGigabyte))
                / peers(row, Sample::cpuSecondsPerGigabyte).min().orElseThrow();
        return LINE.formatted(
                row.name(), "Odradek / the better peer", format("%.2fx", throughput), format("%.2fx", cpu));
    }

    private List<Implementation> servers() {
        return samples.stream().map(Sample::server).distinct().sorted().toList();
    }

    private DoubleStream peers(Row row, ToDoubleFunction<Sample> column) {
        return servers().stream()
                .filter(server -> server != ODRADEK)
                .mapToDouble(server -> median(values(row, server, column)));
    }

    private double[] values(Row row, Implementation server, ToDoubleFunction<Sample> column) {
        return samples.stream()
                .filter(sample -> sample.row().equals(row) && sample.server() == server)
                .mapToDouble(column)
                .sorted()
                .toArray();
    }

    private static String summary(double[] sorted, String number) {
        String range = " (%s to %s)".formatted(format(number, sorted[0]), format(number, sorted[sorted.length - 1]));
        return format(number, median(sorted)) + (sorted.length > 1 ? range : "");
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
