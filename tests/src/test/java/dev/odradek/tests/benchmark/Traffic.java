package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.benchmark.load.Load;
import dev.odradek.tests.harness.Implementation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@link Load} is to do on a new topic. Its client is on its defaults, apart from the settings. */
record Traffic(String mode, int partitions, int recordBytes, int threads, Map<String, Object> settings) {
    /** The load that other rows vary. */
    static final Traffic STANDARD = produce(1_000);

    static final Unit THROUGHPUT = new Unit("MB/s", true);
    static final Unit BROKER_CPU = new Unit("broker CPU s/GB", false);

    static Traffic produce(int recordBytes) {
        return new Traffic("produce", 6, recordBytes, 1, Map.of());
    }

    static Traffic consume(int recordBytes) {
        return new Traffic("consume", 6, recordBytes, 1, Map.of());
    }

    static Traffic transact(int recordBytes) {
        return new Traffic("transact", 1, recordBytes, 1, Map.of());
    }

    Traffic onOnePartition() {
        return new Traffic(mode, 1, recordBytes, threads, settings);
    }

    Traffic fromThreads(int count) {
        return new Traffic(mode, partitions, recordBytes, count, settings);
    }

    Traffic with(String key, Object value) {
        Map<String, Object> more = new HashMap<>(settings);
        more.put(key, value);
        return new Traffic(mode, partitions, recordBytes, threads, more);
    }

    List<Window> run(Trial trial, Implementation client) {
        return trial.onNewTopic(
                partitions,
                mode.equals("produce") ? Trial.SMALL_TOPIC : Map.of(),
                topic -> trial.watch(trial.program(client, Load.class)
                        .args("--mode=" + mode, "--topic=" + topic, "--bytes=" + recordBytes, "--threads=" + threads)
                        .args(settings.entrySet())));
    }

    /** Throughput and the brokers' CPU, under Apache's 4.4.0 client. */
    List<Figure> measure(Trial trial, String row) {
        return figures(row, trial.server(), run(trial, Implementation.APACHE_4), recordBytes);
    }

    /** From windows that have the reading {@code records}. A megabyte is 10^6 bytes, before any compression. */
    static List<Figure> figures(String row, Implementation server, List<Window> windows, int recordBytes) {
        return windows.stream()
                .flatMap(window -> {
                    double bytes = window.reading("records") * recordBytes;
                    return Stream.of(
                            new Figure(row, THROUGHPUT, server, bytes / 1e6 / window.seconds()),
                            new Figure(row, BROKER_CPU, server, window.brokerCpuNs() / bytes));
                })
                .toList();
    }
}
