package dev.odradek.tests.benchmark;

import java.util.Locale;
import java.util.stream.DoubleStream;

/** What several samples come to. */
record Spread(double least, double median, double most) {
    static Spread of(DoubleStream samples) {
        double[] sorted = samples.sorted().toArray();
        double median = (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
        return new Spread(sorted[0], median, sorted[sorted.length - 1]);
    }

    @Override
    public String toString() {
        return number(median) + (least < most ? " (%s to %s)".formatted(number(least), number(most)) : "");
    }

    /** With about three digits. */
    static String number(double value) {
        String format = value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : value >= 1 ? "%.2f" : "%.3f";
        return String.format(Locale.ROOT, format, value);
    }
}
