package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Cluster;
import java.util.List;

/** Compares the resident memory of the shared brokers after the rows before it, or else after a load of its own. */
record LoadedMemoryRow(String name) implements Row {
    private static final Unit RESIDENT = new Unit("resident MB", false);

    @Override
    public List<Figure> measure(Trial trial) {
        if (!trial.hasBeenLoaded()) {
            Traffic.STANDARD.measure(trial, name);
        }
        return List.of(meanResident(name, trial, trial.cluster()));
    }

    static Figure meanResident(String row, Trial trial, Cluster cluster) {
        double bytes = cluster.brokers().stream()
                .mapToLong(broker -> broker.process().residentBytes())
                .average()
                .orElseThrow();
        return new Figure(row, RESIDENT, trial.server(), bytes / 1e6);
    }
}
