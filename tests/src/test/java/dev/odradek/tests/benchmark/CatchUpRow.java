package dev.odradek.tests.benchmark;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Folders;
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
 * Compares the shared brokers by the time from assigning a new replica to each partition of a topic until all are in
 * the ISR. The replicas are deleted before the next sample. The first copy does not count: it is the one that touches
 * fresh page cache, which on a virtual machine can cost more than all else.
 */
record CatchUpRow(String name, long bytes) implements Row {
    private static final Unit TIME = new Unit("s", false);
    private static final Unit CPU = new Unit("broker CPU s", false);
    private static final Duration PROBE_INTERVAL = Duration.ofMillis(20);

    @Override
    public List<Figure> measure(Trial trial) {
        List<Server> brokers = trial.cluster().brokers();
        Server newcomer = brokers.get(1);
        List<Figure> figures = new ArrayList<>();
        try (var old = new OldData(trial, name, Traffic.STANDARD.partitions());
                Admin admin = Admin.create(trial.threeBrokers().with(Map.of()))) {
            old.fill(trial.scaled(bytes) / OldData.RECORD_BYTES);
            for (int copy = 0; copy <= trial.samples(); copy++) {
                long cpuBeforeNs = Watch.cpuNs(brokers);
                long startNs = System.nanoTime();
                assign(old, List.of(old.leader().id(), newcomer.id()), admin);
                if (copy > 0) {
                    figures.add(new Figure(name, TIME, trial.server(), (System.nanoTime() - startNs) / 1e9));
                    figures.add(new Figure(name, CPU, trial.server(), (Watch.cpuNs(brokers) - cpuBeforeNs) / 1e9));
                }
                assertThat(old.bytesOn(newcomer)).as("bytes copied").isEqualTo(old.bytesOn(old.leader()));
                assign(old, List.of(old.leader().id()), admin);
                Patience.await("the copies are deleted")
                        .untilAsserted(() -> assertThat(Folders.list(newcomer.dataDir(), ""))
                                .noneMatch(folder ->
                                        folder.getFileName().toString().startsWith(old.topic())));
            }
        }
        return figures;
    }

    private static void assign(OldData old, List<Integer> replicas, Admin admin) {
        var target = Optional.of(new NewPartitionReassignment(replicas));
        var assigned = admin.alterPartitionReassignments(
                        old.topicPartitions().stream().collect(toMap(partition -> partition, partition -> target)))
                .all();
        Patience.await("the ISRs are " + replicas).pollInterval(PROBE_INTERVAL).until(() -> {
            assigned.get();
            return admin
                    .describeTopics(List.of(old.topic()))
                    .allTopicNames()
                    .get()
                    .get(old.topic())
                    .partitions()
                    .stream()
                    .allMatch(partition -> partition.isr().size() == replicas.size());
        });
    }
}
