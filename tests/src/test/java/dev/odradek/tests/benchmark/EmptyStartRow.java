package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Jvm;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.Node;

/** Compares how soon a new broker serves a client, while ZooKeeper or its KRaft controller is up already. */
record EmptyStartRow(String name) implements Row {
    private static final Unit TIME = new Unit("ms", false);
    private static final Map<String, String> ASK_OFTEN = Map.of(
            "reconnect.backoff.ms", "10",
            "reconnect.backoff.max.ms", "10",
            "retry.backoff.ms", "10",
            "retry.backoff.max.ms", "10");

    @Override
    public List<Figure> measure(Trial trial) {
        // The first script after a build makes the class-data archive, which no sample should wait for.
        Program help = Jvm.SHIPPED.applyTo(Installation.CHECKOUT.script("kafka-topics.sh", "--help"));
        help.run().assertSucceeded();
        return Stream.generate(() -> new Figure(name, TIME, trial.server(), startMs(trial)))
                .limit(trial.samples())
                .toList();
    }

    /** From the start of the process until a new client has the broker's description of a cluster that includes it. */
    private static double startMs(Trial trial) {
        try (Cluster cluster = trial.ownBrokers(1).prepare()) {
            cluster.startCoordination();
            Server broker = cluster.broker(0);
            long startNs = System.nanoTime();
            broker.launch();
            var listed = new Clients(broker.address(), ASK_OFTEN)
                    .admin(admin -> admin.describeCluster().nodes());
            long elapsedNs = System.nanoTime() - startNs;
            assertThat(listed).map(Node::id).containsExactly(broker.id());
            return elapsedNs / 1e6;
        }
    }
}
