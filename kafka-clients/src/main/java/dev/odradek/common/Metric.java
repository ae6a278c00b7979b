package dev.odradek.common;

/** One figure about a client. Thread-safe. */
public interface Metric {
    MetricName metricName();

    /** The value at this moment: a {@code Double}, which is NaN for an average or a maximum of nothing. */
    Object metricValue();
}
