package dev.odradek.tests.faults;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.UNDER_TEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Server;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** One broker of Apache Kafka 3.9.2 and two of ours, each of which leads one partition and follows the other two. */
class MixedClusterIT {
    @AutoClose
    private final Cluster cluster = Cluster.of(List.of(APACHE_3, UNDER_TEST, UNDER_TEST))
            .with("auto.leader.rebalance.enable", false)
            .prepare();

    private final Server apache = cluster.broker(0);

    private void startWithController(Server controller) {
        cluster.zooKeepers().start();
        controller.start();
        cluster.start();
        assertThat(cluster.controller()).isSameAs(controller);
    }

    @Test
    void ourBrokersServeUnderApachesControllerAndTakeOverFromIt() throws InterruptedException {
        startWithController(apache);
        try (var traffic = new Traffic(cluster, "mixed")) {
            Server killed = cluster.broker(2);
            killed.kill();
            traffic.awaitProgress();
            assertThat(traffic.leaderOf(killed.id())).isEqualTo(apache.id());
            killed.start();
            traffic.awaitFullIsr();

            cluster.broker(1).stop();
            traffic.awaitProgress();
            cluster.broker(1).start();
            traffic.awaitFullIsr();

            apache.stop();
            traffic.awaitProgress();
            assertThat(cluster.controller()).isNotSameAs(apache);
            apache.start();

            traffic.assertNothingLostOrRepeated();
        }
    }

    @Test
    void apachesBrokerServesUnderOurControllerAndTakesOverFromIt() throws InterruptedException {
        Server controller = cluster.broker(1);
        startWithController(controller);
        try (var traffic = new Traffic(cluster, "mixed")) {
            assertThat(traffic.leaderOf(apache.id())).isEqualTo(apache.id());
            apache.kill();
            traffic.awaitProgress();
            apache.start();
            traffic.awaitFullIsr();

            cluster.broker(2).stop();
            controller.stop();
            assertThat(cluster.controller()).isSameAs(apache);
            cluster.start();

            traffic.assertNothingLostOrRepeated();
        }
    }
}
