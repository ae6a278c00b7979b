package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.Load;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import java.util.stream.Stream;

/** Compares servers by how many small transactions one Apache producer commits, each after the one before. */
record TransactionRow(String name) implements Row {
    private static final Unit RATE = new Unit("commits/s", true);
    private static final Unit CPU = new Unit("broker CPU ms/commit", false);

    @Override
    public List<Figure> measure(Trial trial) {
        return Traffic.transact(100).run(trial, Implementation.APACHE_4).stream()
                .flatMap(window -> {
                    double commits = window.reading("records") / Load.RECORDS_IN_A_TRANSACTION;
                    return Stream.of(
                            new Figure(name, RATE, trial.server(), commits / window.seconds()),
                            new Figure(name, CPU, trial.server(), window.brokerCpuNs() / 1e6 / commits));
                })
                .toList();
    }
}
