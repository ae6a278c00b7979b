package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.benchmark.Figure.Unit;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Compares servers by how long an operator waits for three brokers that each hold many partitions. */
record PartitionsRow(String name, int partitions) implements Row {
    private static final String CLEAN_STOP_MARKER = ".kafka_cleanshutdown";

    @Override
    public List<Figure> measure(Trial trial) {
        ManyTopics topics = ManyTopics.holding(trial.scaled(partitions));
        try (Cluster cluster = trial.ownBrokers(ManyTopics.REPLICAS).start()) {
            // Kafka 4's controller is a process apart. Any broker passes requests on to it, and it outlives them.
            Server controller = trial.server() == Implementation.APACHE_4 ? cluster.broker(0) : cluster.controller();
            List<Server> others = new ArrayList<>(cluster.brokers());
            others.remove(controller);
            Server restarted = others.get(0);

            double createS = secondsOf(() -> {
                topics.create(controller);
                topics.awaitLeadersAmong(cluster.brokers());
            });
            cluster.brokers().forEach(topics::awaitReplicasOn);
            long residentBytes = restarted.process().residentBytes();
            long liveHeapBytes = liveHeapBytesOf(restarted);
            double stopS = secondsOf(restarted::stop);
            assertThat(restarted.dataDir().resolve(CLEAN_STOP_MARKER)).exists();
            double startS = secondsOf(() -> {
                restarted.launch();
                topics.awaitReplicasOn(restarted);
            });
            double rejoinS = secondsOf(() -> topics.awaitFullIsrs(restarted));
            double failoverS = secondsOf(() -> {
                controller.kill();
                topics.awaitLeadersAmong(others);
            });
            return List.of(
                    figure(trial, "s to create", createS),
                    figure(trial, "s to stop a broker", stopS),
                    figure(trial, "s from its start until it serves", startS),
                    figure(trial, "s from its start until it is in sync", startS + rejoinS),
                    figure(trial, "s to fail over from the controller", failoverS),
                    figure(trial, "MB resident", residentBytes / 1e6),
                    figure(trial, "MB of live heap", liveHeapBytes / 1e6));
        }
    }

    private Figure figure(Trial trial, String label, double value) {
        return new Figure(name, new Unit(label, false), trial.server(), value);
    }

    /** The histogram collects garbage first, and ends in the total. */
    private static long liveHeapBytesOf(Server broker) {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        String histogram = new Program("jcmd", jcmd, broker.process().pid(), "GC.class_histogram")
                .run()
                .assertSucceeded()
                .stdout()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    private static double secondsOf(Runnable step) {
        long startNs = System.nanoTime();
        step.run();
        return (System.nanoTime() - startNs) / 1e9;
    }
}
