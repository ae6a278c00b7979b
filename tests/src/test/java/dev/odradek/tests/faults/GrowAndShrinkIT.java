package dev.odradek.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import dev.odradek.tests.harness.Server;
import dev.odradek.tests.harness.Throttles;
import dev.odradek.tests.protocol.BrokerViews;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * A fourth broker is added, balanced and drained again under acks=all traffic, and the controller is killed in the
 * middle of both. At the first throttle a partition of the ballast would take an hour, so the moves are still open then.
 */
class GrowAndShrinkIT {
    private static final int BALLAST_PARTITIONS = 5;
    private static final int BALLAST_RECORDS = 100;
    private static final int BALLAST_RECORD_BYTES = 40_000;
    private static final String CRAWL = "--throttle=1000";
    private static final String HURRY = "--throttle=100000000";

    @AutoClose
    private final Cluster cluster =
            Cluster.of(4).with("replica.fetch.max.bytes", 100_000).prepare();

    private final BrokerViews views = new BrokerViews(cluster);
    private final Throttles throttles = new Throttles(cluster);

    @Test
    void losesNothingAndLeavesNoThrottle() throws InterruptedException {
        startThreeBrokers();
        writeBallast();
        try (var traffic = new Traffic(cluster, "traffic")) {
            cluster.start();
            views.awaitInSync("ballast-0", "traffic-0");

            balance(traffic);
            drain(traffic);

            traffic.assertNothingLostOrRepeated();
        }
        assertThat(cluster.clients().readAll("ballast")).hasSize(BALLAST_PARTITIONS * BALLAST_RECORDS);
        assertThat(throttles.of("ballast", "traffic")).isEmpty();
    }

    /** The run outlives the controller. A second one beside it raises the throttle. */
    private void balance(Traffic traffic) {
        try (RunningProgram first = tool("kafka-balance.sh", "--execute", CRAWL).start()) {
            first.awaitOutput("To move: 6 replicas").awaitOutput("Moved ");
            killTheControllerMidway(traffic);

            tool("kafka-balance.sh", "--execute", HURRY).run().assertSucceeded();

            assertThat(first.awaitExit().assertSucceeded().stdout()).endsWith("The cluster is balanced.\n");
        }
        assertThat(throttles.of("ballast", "traffic")).isEmpty();
        // The broker that was killed may have caught up only after the elections.
        views.awaitInSync("ballast-0");
        assertThat(tool("kafka-balance.sh", "--execute").run().assertSucceeded().stdout())
                .contains("No replica has to move.");
        views.await(partitions -> {
            assertThat(partitions.values())
                    .allSatisfy(it -> assertThat(it.replicaNodes()).hasSize(3).startsWith(it.leaderId()));
            for (Server broker : cluster.brokers()) {
                assertThat(partitions.values())
                        .filteredOn(it -> it.replicaNodes().contains(broker.id()))
                        .hasSize(6)
                        .filteredOn(it -> it.leaderId() == broker.id())
                        .hasSize(2);
            }
        });
    }

    /** The run is interrupted, and a second one takes over. */
    private void drain(Traffic traffic) {
        try (RunningProgram first =
                tool("kafka-drain.sh", "--broker=3", "--execute", CRAWL).start()) {
            first.awaitOutput("To move: 6 replicas").awaitOutput("Moved ");
            assertThat(first.signal("TERM").awaitExit().stderr()).contains("The moves go on.");
        }
        killTheControllerMidway(traffic);

        String second = tool("kafka-drain.sh", "--broker=3", "--execute", HURRY)
                .run()
                .assertSucceeded()
                .stdout();

        assertThat(second).contains("(under way)").endsWith("No replica is left on broker 3.\n");
        views.await(partitions -> assertThat(partitions.values())
                .allSatisfy(it -> assertThat(it.replicaNodes()).containsExactlyInAnyOrder(0, 1, 2)));
        Patience.await("the deletion of broker 3's replicas")
                .untilAsserted(() -> assertThat(cluster.broker(3).dataDir())
                        .isDirectoryNotContaining("regex:.*/(ballast|traffic)-\\d+"));
    }

    private void killTheControllerMidway(Traffic traffic) {
        Server controller = cluster.controller();
        controller.kill();
        views.await(partitions -> assertThat(partitions.values()).noneMatch(it -> it.leaderId() == controller.id()));
        traffic.awaitProgress();
        cluster.start();

        var moves = cluster.clients()
                .admin(admin -> admin.listPartitionReassignments().reassignments());
        assertThat(moves).as("the moves that the next controller took over").isNotEmpty();
        assertThat(throttles.of("ballast")).anyMatch(line -> line.contains("follower.replication.throttled.replicas"));
    }

    private void startThreeBrokers() {
        cluster.zooKeepers().start();
        List<Server> three = cluster.brokers().subList(0, 3);
        three.forEach(Server::launch);
        three.forEach(Server::start);
        views.await(partitions -> assertThat(partitions).isEmpty());
    }

    private void writeBallast() {
        cluster.clients().createTopic("ballast", BALLAST_PARTITIONS);
        try (var producer = cluster.clients().producer(Map.of())) {
            for (int i = 0; i < BALLAST_PARTITIONS * BALLAST_RECORDS; i++) {
                producer.send(
                        new ProducerRecord<>("ballast", i % BALLAST_PARTITIONS, null, new byte[BALLAST_RECORD_BYTES]));
            }
        }
    }

    private Program tool(String script, Object... arguments) {
        return Installation.CHECKOUT.script(script, arguments).args("--bootstrap-server", cluster.bootstrapServers());
    }
}
