package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.util.List;

/** Compares servers, under Apache's producer on its defaults. A megabyte is 10^6 bytes of record values. */
record ProduceRow(String name, int partitions, int recordBytes) implements Row {
    private static final Unit THROUGHPUT = new Unit("MB/s", true);
    private static final Unit CPU = new Unit("broker CPU s/GB", false);

    @Override
    public List<Figure> measure(Trial trial) {
        return figures(
                name, trial.server(), trial.produce(Implementation.APACHE_4, partitions, recordBytes, 1), recordBytes);
    }

    static List<Figure> figures(String name, Implementation server, Measured load, int recordBytes) {
        double bytes = (double) load.records() * recordBytes;
        return List.of(
                new Figure(name, THROUGHPUT, server, bytes / 1e6 / load.seconds()),
                new Figure(name, CPU, server, load.brokerCpuNs() / bytes));
    }
}
