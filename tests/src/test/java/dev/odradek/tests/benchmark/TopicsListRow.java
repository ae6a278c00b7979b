package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.OwnTool;
import dev.odradek.tests.harness.Program;
import java.util.ArrayList;
import java.util.List;

/** Compares how long each server's own {@code kafka-topics.sh --list} takes, from the start of the process to its end. */
record TopicsListRow(String name) implements Row {
    private static final Unit TIME = new Unit("ms", false);
    private static final List<String> TOPICS = List.of("invoices", "orders", "payments", "refunds", "shipments");
    private static final int RUNS_FOR_EACH_SAMPLE = 3;

    @Override
    public List<Figure> measure(Trial trial) {
        Clients clients = trial.threeBrokers();
        TOPICS.forEach(topic -> clients.createTopic(topic, 1));
        Program list = OwnTool.TOPICS.of(trial.server(), clients).args("--list");
        // The first run reads the jars from disk, and ours also makes its class-data archive.
        list.run().assertSucceeded();
        List<Figure> figures = new ArrayList<>();
        while (figures.size() < RUNS_FOR_EACH_SAMPLE * trial.samples()) {
            long startNs = System.nanoTime();
            Outcome listed = list.run();
            figures.add(new Figure(name, TIME, trial.server(), (System.nanoTime() - startNs) / 1e6));
            assertThat(listed.assertSucceeded().stdout().lines()).containsAll(TOPICS);
        }
        clients.admin(admin -> admin.deleteTopics(TOPICS).all());
        return figures;
    }
}
