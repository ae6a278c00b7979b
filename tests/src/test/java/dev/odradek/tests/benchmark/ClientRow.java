package dev.odradek.tests.benchmark;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Implementation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Compares our client with Apache's 4.4.0, on our brokers, with small records and the same program. */
record ClientRow(String name, BiFunction<Trial, Implementation, Measured> load) implements Row {
    private static final Unit THROUGHPUT = new Unit("k records/s", true);
    private static final Unit CPU = new Unit("client CPU ns/record", false);
    private static final int PARTITIONS = 6;
    private static final int RECORD_BYTES = 100;

    static ClientRow produce(String name, int threads) {
        return new ClientRow(name, (trial, client) -> trial.produce(client, PARTITIONS, RECORD_BYTES, threads));
    }

    static ClientRow consume(String name) {
        return new ClientRow(name, (trial, client) -> trial.consume(client, PARTITIONS, RECORD_BYTES));
    }

    @Override
    public boolean runsOn(Implementation server) {
        return server == Implementation.ODRADEK;
    }

    @Override
    public List<Figure> measure(Trial trial) {
        List<Figure> figures = new ArrayList<>();
        for (Implementation client : List.of(Implementation.ODRADEK, Implementation.APACHE_4)) {
            Measured measured = load.apply(trial, client);
            figures.add(new Figure(name, THROUGHPUT, client, measured.records() / 1e3 / measured.seconds()));
            figures.add(new Figure(name, CPU, client, (double) measured.clientCpuNs() / measured.records()));
        }
        return figures;
    }
}
