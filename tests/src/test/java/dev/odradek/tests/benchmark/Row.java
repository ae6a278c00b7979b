package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import java.util.List;

/** One workload of the benchmark. */
interface Row {
    String name();

    default boolean runsOn(Implementation server) {
        return true;
    }

    List<Figure> measure(Trial trial);
}
