package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import java.util.List;

/** One workload of the benchmark. */
interface Row {
    List<Row> ALL = List.of(
            new ProduceRow("6-partitions", 6, 1_000),
            new ProduceRow("1-partition", 1, 1_000),
            ClientRow.produce("client-produce", 1),
            ClientRow.produce("client-8-threads", 8),
            ClientRow.consume("client-consume"));

    String name();

    default boolean runsOn(Implementation server) {
        return true;
    }

    List<Figure> measure(Trial trial);
}
