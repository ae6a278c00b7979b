package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One broker, with Odradek's default of syncing a sole replica and without it. Apache's never sync here, so their one
 * measurement stands beside both.
 */
record SoleReplicaRow(String name, Traffic traffic) implements Row {
    @Override
    public List<Figure> measure(Trial trial) {
        List<Window> shipped = produce(trial, trial.ownBrokers(1));
        List<Window> unsynced = trial.server() == Implementation.ODRADEK
                ? produce(trial, trial.ownBrokers(1).with("sole.replica.sync.enable", false))
                : shipped;
        return Stream.of(
                        Traffic.figures(name, trial.server(), shipped, traffic.recordBytes()),
                        Traffic.figures(name + "-no-sync", trial.server(), unsynced, traffic.recordBytes()))
                .flatMap(List::stream)
                .toList();
    }

    private List<Window> produce(Trial trial, ClusterPlan broker) {
        trial.newBrokers(broker, Map.of());
        List<Window> windows = traffic.run(trial, Implementation.APACHE_4);
        trial.close();
        return windows;
    }
}
