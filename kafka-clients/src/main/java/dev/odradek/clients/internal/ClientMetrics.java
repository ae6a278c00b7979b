package dev.odradek.clients.internal;

import dev.odradek.common.Metric;
import dev.odradek.common.MetricName;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;

/** What a client's {@code metrics()} returns. A value is worked out when it is read, on the reader's thread. */
public final class ClientMetrics {
    private record Gauge(MetricName metricName, DoubleSupplier value) implements Metric {
        @Override
        public Object metricValue() {
            return value.getAsDouble();
        }
    }

    private final String clientId;
    private final Map<MetricName, Metric> metrics = new ConcurrentHashMap<>();

    public ClientMetrics(ClientSettings settings) {
        this.clientId = settings.clientId();
    }

    /** A view, which shows later metrics too. */
    public Map<MetricName, Metric> all() {
        return Collections.unmodifiableMap(metrics);
    }

    public Group group(String name) {
        return group(name, Map.of());
    }

    /** The tags, such as {@code topic}, come on top of {@code client-id}. */
    public Group group(String name, Map<String, String> tags) {
        Map<String, String> allTags = new HashMap<>(tags);
        allTags.put("client-id", clientId);
        return new Group(name, Map.copyOf(allTags));
    }

    /** Declares metrics that share a group name and tags. */
    public final class Group {
        private final String group;
        private final Map<String, String> tags;

        private Group(String group, Map<String, String> tags) {
            this.group = group;
            this.tags = tags;
        }

        public void gauge(String name, String description, DoubleSupplier value) {
            MetricName id = new MetricName(name, group, description, tags);
            metrics.put(id, new Gauge(id, value));
        }

        /** Declares {@code STEM-total} and {@code STEM-rate}. */
        public Series totalAndRate(String stem, String what) {
            Series series = new Series();
            gauge(stem + "-total", what + ", in all.", series::total);
            gauge(stem + "-rate", what + ", per second.", series::perSecond);
            return series;
        }

        /** Declares {@code STEM-avg} and {@code STEM-max}. */
        public Series averageAndMax(String stem, String what) {
            Series series = new Series();
            gauge(stem + "-avg", what + ", on average.", series::average);
            gauge(stem + "-max", what + ", at most.", series::max);
            return series;
        }
    }
}
