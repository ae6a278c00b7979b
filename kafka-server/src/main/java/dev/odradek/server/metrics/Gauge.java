package dev.odradek.server.metrics;

/** A figure that is worked out when it is read, and costs nothing until then. */
@FunctionalInterface
public non-sealed interface Gauge extends Metric {
    /** A number, or a string for a state that has a name. */
    Object value();
}
