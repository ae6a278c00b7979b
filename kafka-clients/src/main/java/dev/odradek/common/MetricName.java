package dev.odradek.common;

import java.util.Map;
import java.util.Objects;

/** Identifies a {@link Metric}. The description is no part of its identity, so a lookup may leave it empty. */
public record MetricName(String name, String group, String description, Map<String, String> tags) {
    @Override
    public boolean equals(Object other) {
        return other instanceof MetricName that
                && name.equals(that.name)
                && group.equals(that.group)
                && tags.equals(that.tags);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, group, tags);
    }

    @Override
    public String toString() {
        return "MetricName [name=" + name + ", group=" + group + ", description=" + description + ", tags=" + tags
                + "]";
    }
}
