package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Listener;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Compares servers under Apache's client, on brokers of its own that have TLS for clients and between them. */
record TlsRow(String name, Function<Trial, Measured> load) implements Row {
    private static final int PARTITIONS = 6;
    private static final int RECORD_BYTES = 1_000;

    /** What Odradek's native engine picks where the processor has AES. Naming it there would select the JDK's. */
    private static final Map<String, String> CIPHER = Map.of("ssl.cipher.suites", "TLS_AES_128_GCM_SHA256");

    static TlsRow produce(String name) {
        return new TlsRow(name, trial -> trial.produce(Implementation.APACHE_4, PARTITIONS, RECORD_BYTES, 1));
    }

    static TlsRow consume(String name) {
        return new TlsRow(name, trial -> trial.consume(Implementation.APACHE_4, PARTITIONS, RECORD_BYTES));
    }

    @Override
    public List<Figure> measure(Trial trial) {
        trial.newBrokersWith(trial.server() == Implementation.ODRADEK ? Map.of() : CIPHER, Listener.SSL, CIPHER);
        Measured measured = load.apply(trial);
        trial.close();
        return ProduceRow.figures(name, trial.server(), measured, RECORD_BYTES);
    }
}
