package dev.odradek.server.metrics;

/** One of the three kinds of figure that Kafka's MBeans have. Any thread may read it. */
public sealed interface Metric permits Gauge, Meter, Histogram {}
