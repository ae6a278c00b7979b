package dev.odradek.tests.benchmark;

import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Listener;
import java.util.List;
import java.util.Map;

/** Compares servers under Apache's client, on brokers of its own that have TLS for clients and between them. */
record TlsRow(String name, Traffic traffic) implements Row {
    /** What Odradek's native engine picks where the processor has AES. Naming it there would select the JDK's. */
    private static final Map<String, String> CIPHER = Map.of("ssl.cipher.suites", "TLS_AES_128_GCM_SHA256");

    @Override
    public List<Figure> measure(Trial trial) {
        ClusterPlan plan = trial.ownBrokers(3).withListeners(Listener.SSL);
        if (trial.server() != Implementation.ODRADEK) {
            CIPHER.forEach(plan::with);
        }
        trial.newBrokers(plan, CIPHER);
        List<Figure> figures = traffic.measure(trial, name);
        trial.close();
        return figures;
    }
}
