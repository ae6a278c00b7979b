package dev.odradek.tests.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** An SVG chart with a bar for each measure that has a peer: the median advantage, and a line over its spread. */
final class Chart {
    /** The axis is logarithmic. A bar that passes its end is cut off there, and keeps its number. */
    private static final List<Double> TICKS = List.of(0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0);

    private static final int LABELS_END = 420;
    private static final int DOUBLING = 56;
    private static final int WIDTH = LABELS_END + DOUBLING * TICKS.size() + 20;
    private static final int TOP = 52;
    private static final int LINE = 16;

    private final List<String> svg = new ArrayList<>();

    private Chart() {}

    static List<String> lines(List<Comparison> comparisons) {
        List<Comparison> compared = comparisons.stream()
                .filter(comparison -> comparison.advantage().isPresent())
                .toList();
        int bottom = TOP + LINE * compared.size();
        var chart = new Chart();
        chart.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='11'>",
                WIDTH, bottom + LINE);
        chart.add("<rect width='100%%' height='100%%' fill='white'/>");
        chart.add(
                "<text x='%d' y='20' text-anchor='middle' font-size='14'>%s</text>",
                WIDTH / 2, "Odradek against the better Apache Kafka: times better, median and range");
        TICKS.forEach(tick -> chart.tick(tick, bottom));
        for (int line = 0; line < compared.size(); line++) {
            chart.bar(compared.get(line), TOP + LINE * line + LINE / 2);
        }
        chart.add("</svg>");
        return chart.svg;
    }

    private void tick(double ratio, int bottom) {
        add("<path d='M%d %dV%d' stroke='%s'/>", x(ratio), TOP, bottom, ratio == 1 || ratio == 2 ? "#555" : "#ddd");
        add("<text x='%d' y='%d' text-anchor='middle'>%sx</text>", x(ratio), TOP - 6, ratio);
    }

    private void bar(Comparison comparison, int y) {
        Spread advantage = comparison.advantage().orElseThrow();
        String label = comparison.row() + ": " + comparison.unit().label();
        String colour = advantage.median() >= 2 ? "#2b7bba" : advantage.median() >= 1 ? "#9ecae1" : "#e6853c";
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LABELS_END - 8, y + 4, escape(label));
        add("<path d='M%d %dH%d' stroke='%s' stroke-width='11'/>", x(1), y, x(advantage.median()), colour);
        add("<path d='M%d %dH%d' stroke='black'/>", x(advantage.least()), y, x(advantage.most()));
        add(
                "<text x='%d' y='%d'>%sx</text>",
                x(Math.max(1, advantage.most())) + 4, y + 4, Spread.number(advantage.median()));
    }

    private static long x(double ratio) {
        double doublings = Math.log(ratio / TICKS.get(0)) / Math.log(2);
        return LABELS_END + Math.round(DOUBLING * Math.max(0, Math.min(TICKS.size() - 1, doublings)));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        svg.add(String.format(Locale.ROOT, format, values));
    }
}
