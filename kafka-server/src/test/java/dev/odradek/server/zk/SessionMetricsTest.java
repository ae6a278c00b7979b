package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Readings;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SessionMetricsTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();
    private final Readings readings = new Readings(new Metrics());

    private void awaitReading(String state, String counter, long atLeast) {
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
            assertThat(readings.now()).containsEntry("SessionState", state);
            assertThat((Long) readings.now().get(counter)).isGreaterThanOrEqualTo(atLeast);
        });
    }

    @Test
    void aLostConnectionAndItsReturnAreCounted() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient zk = TestZooKeeper.connect(zooKeeper.config("zookeeper.connect", relay.address()))) {
            SessionMetrics session = new SessionMetrics(zk, readings.metrics());
            zk.clusterId(null);
            assertThat((Double) readings.now().get("ZooKeeperRequestLatencyMs")).isPositive();

            relay.cut();
            awaitReading("CONNECTING", "ZooKeeperDisconnectsPerSec", 1);
            assertThat(session.isConnected()).isFalse();

            relay.heal();
            awaitReading("CONNECTED", "ZooKeeperSyncConnectsPerSec", 2);
        }
    }
}
