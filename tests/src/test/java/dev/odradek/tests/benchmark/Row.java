package dev.odradek.tests.benchmark;

import java.util.List;

/**
 * One workload of the benchmark.
 *
 * @param producerSettings KEY=VALUE, for whatever differs from the producer's defaults
 */
record Row(String name, int partitions, int recordBytes, List<String> producerSettings) {
    static final List<Row> ALL =
            List.of(new Row("6-partitions", 6, 1_000, List.of()), new Row("1-partition", 1, 1_000, List.of()));
}
