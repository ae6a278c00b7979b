package dev.odradek.tests.harness;

import java.util.List;

/** The JVM options of a cluster's servers. */
public enum Jvm {
    /** Small and quick to start, and ours with the leak detector on, for tests. */
    QUICK,
    /** Those of each server's own start script, for benchmarks. */
    SHIPPED;

    private static final String QUICK_HEAP = "-Xmx384M";
    private static final String QUICK_PERFORMANCE = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";
    private static final String APACHE_PERFORMANCE = "-server -XX:+UseG1GC -XX:MaxGCPauseMillis=20"
            + " -XX:InitiatingHeapOccupancyPercent=35 -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15";

    static final List<String> QUICK_OPTIONS = List.of((QUICK_HEAP + " " + QUICK_PERFORMANCE).split(" "));

    /** The larger of the two heaps that Apache's scripts give to a tool. */
    static final List<String> APACHE_TOOL_OPTIONS = List.of(("-Xmx512M " + APACHE_PERFORMANCE).split(" "));

    /** For one of our start scripts. */
    public Program applyTo(Program script) {
        return this == SHIPPED
                ? script.env("ODRADEK_CLASS_DATA", "wait")
                : script.env("KAFKA_HEAP_OPTS", QUICK_HEAP)
                        .env("KAFKA_JVM_PERFORMANCE_OPTS", QUICK_PERFORMANCE + " " + LeaksInProcesses.JVM_OPTIONS);
    }

    List<String> apacheOptions() {
        return this == SHIPPED ? List.of(("-Xmx1G -Xms1G " + APACHE_PERFORMANCE).split(" ")) : QUICK_OPTIONS;
    }
}
