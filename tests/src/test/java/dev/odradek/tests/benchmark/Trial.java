package dev.odradek.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.ClientProgram;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.ClusterPlan;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Program;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.admin.NewTopic;

/** One server's turn at the rows. Loads share three brokers, which start when the first one needs them. */
final class Trial implements AutoCloseable {
    private static final String SEGMENT_BYTES = String.valueOf(32 << 20);

    /** Retention keeps the topic small, since the first touch of fresh page cache can cost more than a broker does. */
    static final Map<String, String> SMALL_TOPIC =
            Map.of("segment.bytes", SEGMENT_BYTES, "retention.bytes", SEGMENT_BYTES);

    private final Implementation server;
    private final Effort effort;
    private final List<Figure> earlierFigures;
    private Cluster cluster;
    private Clients clients;
    private boolean warm;
    private int topicsCreated;

    Trial(Implementation server, Effort effort, List<Figure> earlierFigures) {
        this.server = server;
        this.effort = effort;
        this.earlierFigures = earlierFigures;
    }

    Implementation server() {
        return server;
    }

    /** All that this run has measured so far. The peers go first. */
    List<Figure> earlierFigures() {
        return earlierFigures;
    }

    /** How often a row should repeat a measurement that costs little. */
    int samples() {
        return effort.samples;
    }

    /** How long a steady load runs after its warm-up. */
    int measuredS() {
        return effort.samples * effort.windowS;
    }

    int fixedRateMbPerS() {
        return effort.fixedRateMbPerS;
    }

    long scaled(long amount) {
        return (long) (amount * effort.scale);
    }

    /** For a row that needs a cluster of its own. Stops the three brokers, so that it runs alone. */
    ClusterPlan ownBrokers(int count) {
        close();
        return Cluster.of(Collections.nCopies(count, server)).asShipped();
    }

    Clients threeBrokers() {
        return cluster == null ? newBrokers(ownBrokers(3), Map.of()) : clients;
    }

    /** The brokers that loads run on. */
    Cluster cluster() {
        threeBrokers();
        return cluster;
    }

    /** Takes the place of the three brokers, for all loads until {@link #close}. */
    Clients newBrokers(ClusterPlan plan, Map<String, String> clientSettings) {
        cluster = plan.with("log.retention.check.interval.ms", 500)
                .with("log.initial.task.delay.ms", 0)
                .with("log.segment.delete.delay.ms", 100)
                .with("group.initial.rebalance.delay.ms", 0) // As in the server.properties that each one ships.
                .start();
        Map<String, String> login = new HashMap<>(cluster.clients().login());
        login.putAll(clientSettings);
        clients = new Clients(cluster.bootstrapServers(), login);
        warm = false;
        return clients;
    }

    /** The topic has a replica on each broker, and is deleted afterwards. All replicas must have kept up. */
    <T> T onNewTopic(int partitions, Map<String, String> settings, Function<String, T> load) {
        int replicas = cluster().brokers().size();
        String topic = "load-" + topicsCreated++;
        clients.createTopic(new NewTopic(topic, partitions, (short) replicas).configs(settings));
        T result = load.apply(topic);
        assertThat(clients.partitions(topic))
                .as("partitions, whose followers must have kept up")
                .allMatch(partition -> partition.isr().size() == replicas);
        clients.admin(admin -> admin.deleteTopics(List.of(topic)).all());
        return result;
    }

    /** A program in {@code load}, with the client settings that reach these brokers as its first arguments. */
    Program program(Implementation client, Class<?> program) {
        return ClientProgram.of(client, program, "-Xmx512M")
                .args(threeBrokers().with(Map.of()).entrySet());
    }

    boolean hasBeenLoaded() {
        return cluster != null && warm;
    }

    /** A cluster's first load may take longer to warm up than the later ones. */
    List<Window> watch(Program load) {
        int warmUpS = warm ? Math.min(effort.warmUpS, effort.rowWarmUpS) : effort.warmUpS;
        warm = true;
        return new Watch(cluster.brokers(), warmUpS, effort.windowS, effort.samples).run(load);
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
            cluster = null;
        }
    }
}
