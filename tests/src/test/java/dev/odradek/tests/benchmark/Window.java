package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.load.Marks;
import java.util.Map;

/** One sample of a steady load: the CPU time that it took, and what its program reported for that time. */
record Window(long brokerCpuNs, long clientCpuNs, Map<String, Double> readings) {
    double reading(String name) {
        return readings.get(name);
    }

    double seconds() {
        return reading(Marks.ELAPSED_NS) / 1e9;
    }
}
