package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import java.util.stream.Stream;

/**
 * Compares clients, with the same program.
 *
 * @param wholeStack whether each server is used by its own client. If not, ours and Apache's 4.4.0 use our brokers.
 */
record ClientRow(String name, Traffic traffic, boolean wholeStack) implements Row {
    private static final Unit THROUGHPUT = new Unit("k records/s", true);
    private static final Unit CPU = new Unit("client CPU ns/record", false);

    @Override
    public boolean runsOn(Implementation server) {
        return wholeStack || server == Implementation.ODRADEK;
    }

    @Override
    public List<Figure> measure(Trial trial) {
        return (wholeStack ? Stream.of(trial.server()) : Stream.of(Implementation.APACHE_4, Implementation.ODRADEK))
                .flatMap(client -> traffic.run(trial, client).stream().flatMap(window -> figures(client, window)))
                .toList();
    }

    private Stream<Figure> figures(Implementation client, Window window) {
        double records = window.reading("records");
        return Stream.of(
                new Figure(name, THROUGHPUT, client, records / 1e3 / window.seconds()),
                new Figure(name, CPU, client, window.clientCpuNs() / records));
    }
}
