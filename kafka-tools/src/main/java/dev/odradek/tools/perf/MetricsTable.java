package dev.odradek.tools.perf;

import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** What {@code --print-metrics} prints. */
public final class MetricsTable {
    private MetricsTable() {}

    public static void print(Map<MetricName, ? extends Metric> metrics, PrintWriter out) {
        Map<String, String> rows = new TreeMap<>();
        metrics.forEach((name, metric) ->
                rows.put(name.group() + ":" + name.name() + ":" + name.tags(), text(metric.metricValue())));
        int width = rows.keySet().stream().mapToInt(String::length).max().orElse(1);
        String padded = "%-" + width + "s";
        out.println();
        out.println(padded.formatted("Metric Name") + "   Value");
        rows.forEach((name, value) -> out.println(padded.formatted(name) + " : " + value));
    }

    private static String text(Object value) {
        return value instanceof Double number ? String.format(Locale.ROOT, "%.3f", number) : value.toString();
    }
}
