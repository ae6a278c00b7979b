package dev.odradek.server.monitor;

import java.util.List;

/** A percentile that a histogram reports, with its name in JMX. */
record Percentile(String attribute, double quantile) {
    static final List<Percentile> ALL = List.of(
            new Percentile("50thPercentile", 0.5),
            new Percentile("75thPercentile", 0.75),
            new Percentile("95thPercentile", 0.95),
            new Percentile("98thPercentile", 0.98),
            new Percentile("99thPercentile", 0.99),
            new Percentile("999thPercentile", 0.999));
}
