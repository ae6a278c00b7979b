package dev.odradek.server.monitor;

import dev.odradek.server.metrics.Gauge;
import dev.odradek.server.metrics.Histogram;
import dev.odradek.server.metrics.Meter;
import dev.odradek.server.metrics.Metric;
import dev.odradek.server.metrics.MetricName;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One scrape in Prometheus' text format. Names are those that the JMX exporter's usual rules make of Kafka's MBeans:
 * domain, type and name in lower case, with {@code _total} in place of {@code PerSec}.
 */
final class PrometheusText {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private record Key(String domain, String type, String name) {}

    /** The format wants all the samples of a name together. */
    private record Family(String name, StringBuilder text) {}

    private final Map<Key, Family> families = new HashMap<>();

    void add(MetricName name, Metric metric) {
        if (metric instanceof Gauge gauge) {
            Object value = gauge.value();
            if (value instanceof Number number) {
                sample(family(name, "gauge"), "", name, number);
            } else {
                sample(family(name, "gauge"), "", name.with("value", value), 1);
            }
        } else if (metric instanceof Meter meter) {
            if (meter.rateUnit() == TimeUnit.NANOSECONDS) {
                // Time for each unit of time is a share.
                sample(family(name, "gauge"), "", name, meter.rate(Meter.Window.ONE_MINUTE));
            } else {
                sample(family(name, "counter"), "", name, meter.count());
            }
        } else if (metric instanceof Histogram histogram) {
            Family family = family(name, "summary");
            Histogram.Snapshot snapshot = histogram.snapshot();
            for (Percentile percentile : Percentile.ALL) {
                double quantile = percentile.quantile();
                sample(family, "", name.with("quantile", quantile), snapshot.quantile(quantile));
            }
            sample(family, "_sum", name, snapshot.sum);
            sample(family, "_count", name, snapshot.count);
        }
    }

    /** In parts, since the whole may be tens of megabytes. */
    Collection<StringBuilder> parts() {
        return families.values().stream()
                .sorted(Comparator.comparing(Family::name))
                .map(Family::text)
                .toList();
    }

    private Family family(MetricName metric, String type) {
        return families.computeIfAbsent(new Key(metric.domain(), metric.type(), metric.name()), key -> {
            String name = String.join("_", key.domain.replace('.', '_'), key.type, key.name)
                            .replace("PerSec", "")
                            .replace("-", "")
                            .toLowerCase(Locale.ROOT)
                    + (type.equals("counter") ? "_total" : "");
            String header = "# HELP " + name + " " + metric.help() + "\n# TYPE " + name + " " + type + "\n";
            return new Family(name, new StringBuilder(header));
        });
    }

    private static void sample(Family family, String suffix, MetricName name, Number value) {
        StringBuilder line = family.text.append(family.name).append(suffix);
        List<MetricName.Tag> tags = name.tags();
        for (int at = 0; at < tags.size(); at++) {
            line.append(at == 0 ? '{' : ',')
                    .append(tags.get(at).key().toLowerCase(Locale.ROOT))
                    .append("=\"")
                    .append(escape(tags.get(at).value()))
                    .append('"');
        }
        line.append(tags.isEmpty() ? " " : "} ").append(value).append('\n');
    }

    private static String escape(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    }
}
