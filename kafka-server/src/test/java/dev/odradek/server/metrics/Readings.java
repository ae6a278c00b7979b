package dev.odradek.server.metrics;

import java.util.HashMap;
import java.util.Map;

/** Reads a whole registry. */
public record Readings(Metrics metrics) {
    /** A gauge's value, a meter's count or a histogram's sum, under its name and its tags' values with spaces between. */
    public Map<String, Object> now() {
        Map<String, Object> values = new HashMap<>();
        metrics.list((name, metric) -> {
            StringBuilder key = new StringBuilder(name.name());
            name.tags().forEach(tag -> key.append(' ').append(tag.value()));
            values.put(key.toString(), valueOf(metric));
        });
        return values;
    }

    private static Object valueOf(Metric metric) {
        if (metric instanceof Meter meter) {
            return meter.count();
        }
        return metric instanceof Gauge gauge ? gauge.value() : ((Histogram) metric).snapshot().sum;
    }
}
