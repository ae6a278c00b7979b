package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.List;

/** Compares the resident memory of a new broker that has had nothing to do for a while. */
record IdleMemoryRow(String name) implements Row {
    private static final long IDLE_MS = 10_000;

    @Override
    public List<Figure> measure(Trial trial) {
        try (Cluster cluster = trial.ownBrokers(1).start()) {
            Patience.await("the broker stays up while idle")
                    .during(Duration.ofMillis(trial.scaled(IDLE_MS)))
                    .until(cluster.broker(0)::isRunning);
            return List.of(LoadedMemoryRow.meanResident(name, trial, cluster));
        }
    }
}
