package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.server.support.StartupException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ZkClientTest {
    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    @Test
    void foundsAClusterInANestedChrootAndKeepsItsId() throws Exception {
        try (ZkClient first = TestZooKeeper.connect(zooKeeper.config());
                ZkClient second = TestZooKeeper.connect(zooKeeper.config())) {
            String id = first.clusterId(null);

            assertThat(zooKeeper.get("/cluster/id")).isEqualTo("{\"version\":\"1\",\"id\":\"" + id + "\"}");
            assertThat(second.clusterId(id)).isEqualTo(id);
            assertThat(zooKeeper.list("/config"))
                    .containsExactlyInAnyOrder("changes", "topics", "clients", "users", "brokers", "ips");
            assertThat(List.of(first.generateBrokerId(1000), second.generateBrokerId(1000)))
                    .containsExactly(1001, 1002);
        }
    }

    @Test
    void refusesAnEmptyZooKeeperOrAnotherClusterWhenTheDiskHasData() throws Exception {
        try (ZkClient zk = TestZooKeeper.connect(zooKeeper.config())) {
            assertThatThrownBy(() -> zk.clusterId("on-disk"))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContainingAll("on-disk", "holds no cluster");
            assertThat(zooKeeper.stat("/cluster/id")).isNull();

            String other = zk.clusterId(null);
            assertThatThrownBy(() -> zk.clusterId("on-disk")).hasMessageContainingAll("on-disk", other);
        }
    }

    @Test
    void namesTheAddressThatCannotBeReached() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay()) {
            relay.cut();
            assertThatThrownBy(() ->
                            BrokerDirectory.read(relay.address(), Duration.ofMillis(200), ZkSecurity.forTool(null)))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("Cannot reach ZooKeeper at " + relay.address());
        }
        assertThatThrownBy(
                        () -> BrokerDirectory.read("localhost:port", Duration.ofSeconds(1), ZkSecurity.forTool(null)))
                .hasMessageContaining("is not a ZooKeeper address");
    }

    @Test
    void looksForBrokersWithoutCreatingAnything() throws Exception {
        assertThat(BrokerDirectory.read(zooKeeper.address(), Duration.ofSeconds(20), ZkSecurity.forTool(null)))
                .isEmpty();
        assertThat(zooKeeper.stat("")).isNull();
    }
}
