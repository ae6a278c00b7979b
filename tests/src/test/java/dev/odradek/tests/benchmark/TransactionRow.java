package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import java.util.List;

/** Compares servers by how many small transactions one Apache producer commits, each after the one before. */
record TransactionRow(String name) implements Row {
    private static final Unit RATE = new Unit("commits/s", true);
    private static final Unit CPU = new Unit("broker CPU ms/commit", false);
    private static final int RECORD_BYTES = 100;

    @Override
    public List<Figure> measure(Trial trial) {
        Measured load = trial.transact(RECORD_BYTES);
        double commits = (double) load.records() / Load.RECORDS_IN_A_TRANSACTION;
        return List.of(
                new Figure(name, RATE, trial.server(), commits / load.seconds()),
                new Figure(name, CPU, trial.server(), load.brokerCpuNs() / 1e6 / commits));
    }
}
