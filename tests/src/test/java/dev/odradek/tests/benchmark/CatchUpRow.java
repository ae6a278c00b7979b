package dev.odradek.tests.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;

/**
 * Compares the three shared brokers by the time from assigning a new replica to each partition of a topic until all are
 * in the ISR. The topic gets its second and then its third replica, which makes two samples.
 */
record CatchUpRow(String name, long bytes) implements Row {
    private static final Unit TIME = new Unit("s", false);
    private static final Unit CPU = new Unit("broker CPU s", false);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(20);

    @Override
    public List<Figure> measure(Trial trial) {
        List<Server> brokers = trial.cluster().brokers();
        List<Figure> figures = new ArrayList<>();
        try (var old = new OldData(trial, name, Traffic.STANDARD.partitions());
                Admin admin = Admin.create(trial.threeBrokers().with(Map.of()))) {
            old.fill(trial.scaled(bytes) / OldData.RECORD_BYTES);
            for (int replicas = 2; replicas <= brokers.size(); replicas++) {
                Server newcomer = brokers.get(replicas - 1);
                old.syncOn(brokers.get(replicas - 2));
                long cpuBeforeNs = Watch.cpuNs(brokers);
                long startNs = System.nanoTime();
                replicate(old, brokers.subList(0, replicas), admin);
                figures.add(new Figure(name, TIME, trial.server(), (System.nanoTime() - startNs) / 1e9));
                figures.add(new Figure(name, CPU, trial.server(), (Watch.cpuNs(brokers) - cpuBeforeNs) / 1e9));
                assertThat(old.bytesOn(newcomer)).as("bytes copied").isEqualTo(old.bytesOn(old.leader()));
            }
        }
        return figures;
    }

    private static void replicate(OldData old, List<Server> brokers, Admin admin) {
        var target = Optional.of(
                new NewPartitionReassignment(brokers.stream().map(Server::id).toList()));
        var assigned = admin.alterPartitionReassignments(
                        old.topicPartitions().stream().collect(toMap(partition -> partition, partition -> target)))
                .all();
        Patience.await("all new replicas are in sync")
                .pollInterval(PROBE_INTERVAL)
                .until(() -> {
                    assigned.get();
                    return admin
                            .describeTopics(List.of(old.topic()))
                            .allTopicNames()
                            .get()
                            .get(old.topic())
                            .partitions()
                            .stream()
                            .allMatch(partition -> partition.isr().size() == brokers.size());
                });
    }
}
