package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.Committers;
import dev.odradek.tests.benchmark.load.ManyProducers;
import dev.odradek.tests.benchmark.load.Rebalances;
import dev.odradek.tests.benchmark.load.TailingGroups;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Compares the three shared brokers under many of Apache's clients, which all run in one program.
 *
 * @param arguments the program's options, and the settings that are not the clients' defaults
 */
record CrowdRow(String name, Class<?> program, int partitions, List<String> arguments, List<Measure> measures)
        implements Row {
    /** Registering hundreds of clients with JMX would take longer than the row. */
    private static final String NO_JMX = "metric.reporters=";

    record Measure(Unit unit, ToDoubleFunction<Window> of) {}

    /** The producers share 192 MiB of buffers, where each would have 32 MiB by default. */
    static Row producers(String name, int producers, int partitions, int recordBytes) {
        ToDoubleFunction<Window> bytes = window -> window.reading("records") * recordBytes;
        return new CrowdRow(
                name,
                ManyProducers.class,
                partitions,
                List.of(
                        "--producers=" + producers,
                        "--bytes=" + recordBytes,
                        "buffer.memory=" + (192 << 20) / producers),
                List.of(
                        new Measure(Traffic.THROUGHPUT, window -> bytes.applyAsDouble(window) / 1e6 / window.seconds()),
                        new Measure(Traffic.BROKER_CPU, window -> window.brokerCpuNs() / bytes.applyAsDouble(window))));
    }

    /** The CPU is for each gigabyte that is written once, and read by all groups. */
    static Row tailing(String name, int groups, int recordsPerS, int recordBytes) {
        return new CrowdRow(
                name,
                TailingGroups.class,
                6,
                List.of("--groups=" + groups, "--rate=" + recordsPerS, "--bytes=" + recordBytes),
                List.of(new Measure(
                        Traffic.BROKER_CPU,
                        window -> window.brokerCpuNs() / (window.reading("delivered") / groups * recordBytes))));
    }

    /** Each member owns three partitions, and each commit has an offset for all three. */
    static Row commits(String name, int groups, int membersOfEach) {
        return new CrowdRow(
                name,
                Committers.class,
                3 * membersOfEach,
                List.of("--groups=" + groups, "--members=" + membersOfEach, "enable.auto.commit=false"),
                List.of(
                        new Measure(
                                new Unit("commits/s", true), window -> window.reading("commits") / window.seconds()),
                        new Measure(
                                new Unit("broker CPU us/commit", false),
                                window -> window.brokerCpuNs() / 1e3 / window.reading("commits"))));
    }

    static Row rebalance(String name, int members) {
        return new CrowdRow(
                name,
                Rebalances.class,
                members,
                List.of("--members=" + members),
                List.of(
                        new Measure(
                                new Unit("ms", false), window -> window.seconds() * 1e3 / window.reading("rebalances")),
                        new Measure(
                                new Unit("broker CPU ms", false),
                                window -> window.brokerCpuNs() / 1e6 / window.reading("rebalances"))));
    }

    @Override
    public List<Figure> measure(Trial trial) {
        List<Window> windows = trial.onNewTopic(
                partitions,
                Trial.SMALL_TOPIC,
                topic -> trial.watch(trial.program(Implementation.APACHE_4, program)
                        .args("--topic=" + topic, "--partitions=" + partitions, NO_JMX)
                        .args(arguments)));
        return measures.stream()
                .flatMap(measure -> windows.stream()
                        .map(window ->
                                new Figure(name, measure.unit, trial.server(), measure.of.applyAsDouble(window))))
                .toList();
    }
}
