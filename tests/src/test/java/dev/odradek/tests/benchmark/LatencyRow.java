package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.RoundTrips;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Patience;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * Compares the three shared brokers by the time from a record's send until a consumer has it, with one record under way
 * and no lingering. Idle partitions have a replica on each broker. Deleting them would disturb the next row, so the
 * brokers are stopped instead.
 */
record LatencyRow(String name, int idlePartitions) implements Row {
    private static final Unit MEDIAN = new Unit("median us", false);
    private static final Unit P99 = new Unit("p99 us", false);
    private static final int RECORD_BYTES = 100;
    private static final int IDLE_TOPICS = 6;

    @Override
    public List<Figure> measure(Trial trial) {
        if (idlePartitions == 0) {
            return roundTrips(trial);
        }
        createIdleTopics(trial);
        List<Figure> figures = roundTrips(trial);
        trial.close();
        return figures;
    }

    private void createIdleTopics(Trial trial) {
        int partitions = (int) Math.max(1, trial.scaled(idlePartitions) / IDLE_TOPICS);
        for (int i = 0; i < IDLE_TOPICS; i++) {
            trial.threeBrokers().createTopic(new NewTopic("idle-" + i, partitions, (short) 3));
        }
        Patience.await("each broker has a log for each idle partition")
                .untilAsserted(() -> assertThat(trial.cluster().brokers())
                        .allMatch(broker -> Folders.list(broker.dataDir(), "").stream()
                                        .filter(folder ->
                                                folder.getFileName().toString().startsWith("idle-"))
                                        .count()
                                == (long) IDLE_TOPICS * partitions));
    }

    private List<Figure> roundTrips(Trial trial) {
        List<Window> windows = trial.onNewTopic(
                1,
                Map.of(),
                topic -> trial.watch(trial.program(Implementation.APACHE_4, RoundTrips.class)
                        .args("--topic=" + topic, "--bytes=" + RECORD_BYTES, "linger.ms=0")));
        List<Figure> figures = new ArrayList<>();
        for (Window window : windows) {
            assertThat(window.reading("records")).as("records in a sample").isPositive();
            figures.add(new Figure(name, MEDIAN, trial.server(), window.reading("p50") * 1e3));
            figures.add(new Figure(name, P99, trial.server(), window.reading("p99") * 1e3));
        }
        return figures;
    }
}
