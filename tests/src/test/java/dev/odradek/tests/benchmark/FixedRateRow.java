package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.FixedRate;
import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.List;

/** Compares the three shared brokers by the tail of a producer's latency, at the same rate on each. */
record FixedRateRow(String name) implements Row {
    @Override
    public List<Figure> measure(Trial trial) {
        List<Figure> figures = new ArrayList<>();
        for (Window window : produce(trial, List.of())) {
            for (String percentile : List.of("p99", "p99.9")) {
                var unit = new Unit(percentile + " ms at " + trial.fixedRateMbPerS() + " MB/s", false);
                figures.add(new Figure(name, unit, trial.server(), window.reading(percentile)));
            }
        }
        return figures;
    }

    /** The records and partitions of {@link Traffic#STANDARD}, at the fixed rate. */
    static List<Window> produce(Trial trial, List<String> moreOptions) {
        int recordBytes = Traffic.STANDARD.recordBytes();
        List<Window> windows = trial.onNewTopic(
                Traffic.STANDARD.partitions(),
                Trial.SMALL_TOPIC,
                topic -> trial.watch(trial.program(Implementation.APACHE_4, FixedRate.class)
                        .args("--topic=" + topic, "--bytes=" + recordBytes, moreOptions)
                        .args("--records-per-ms=" + trial.fixedRateMbPerS() * 1_000 / recordBytes)));
        assertThat(windows).as("samples with records").allMatch(window -> window.reading("records") > 0);
        return windows;
    }
}
