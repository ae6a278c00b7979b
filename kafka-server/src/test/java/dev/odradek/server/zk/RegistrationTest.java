package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.network.HostPort;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.support.StartupException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class RegistrationTest {
    private static final String PATH = "/brokers/ids/7";
    private static final BrokerInfo BROKER = broker(9092);

    private final TestZooKeeper zooKeeper = new TestZooKeeper();
    private final List<StartupException> idLost = new CopyOnWriteArrayList<>();

    private static BrokerInfo broker(int port) {
        return new BrokerInfo(7, List.of(new Endpoint("INSIDE", new HostPort("127.0.0.1", port), "PLAINTEXT")), "r\"0");
    }

    private ZkClient connect(String address, int sessionTimeoutMs) {
        return TestZooKeeper.connect(zooKeeper.config(
                "zookeeper.connect",
                address,
                "zookeeper.session.timeout.ms",
                String.valueOf(sessionTimeoutMs),
                "zookeeper.connection.timeout.ms",
                "20000"));
    }

    private Registration register(ZkClient zk, BrokerInfo broker) {
        Registration registration = new Registration(zk, idLost::add);
        registration.register(broker);
        return registration;
    }

    @Test
    void writesKafkasJsonEvenIfTheReplyIsLostAndReturnsWhenDeleted() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient zk = connect(relay.address(), 20_000)) {
            relay.loseNextReply();
            Registration registration = register(zk, BROKER);

            assertThat(relay.lostReplies()).isOne();
            long first = zooKeeper.stat(PATH).getCzxid();
            assertThat(registration.epoch()).isEqualTo(first);
            assertThat(zooKeeper.get(PATH).replaceAll("\\d{13}", "T")).isEqualTo("""
                    {"features":{},"listener_security_protocol_map":{"INSIDE":"PLAINTEXT"},\
                    "endpoints":["INSIDE://127.0.0.1:9092"],"rack":"r\\"0","jmx_port":-1,"port":9092,\
                    "host":"127.0.0.1","version":5,"timestamp":"T"}""");
            zooKeeper.put("/brokers/ids/8", "{}");
            assertThat(BrokerDirectory.read(zooKeeper.address(), Duration.ofSeconds(20), ZkSecurity.forTool(null)))
                    .containsExactly(BROKER);

            zooKeeper.delete(PATH);
            await().until(() -> registration.epoch() > first);
            Registration nextRun = new Registration(zk, idLost::add);
            assertThat(nextRun.formerEpoch(BROKER.id())).isEqualTo(registration.epoch());
            assertThat(nextRun.formerEpoch(8)).isEqualTo(-1);
        }
    }

    @Test
    void registersAgainAfterItsSessionExpired() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient zk = connect(relay.address(), 1500)) {
            Registration registration = register(zk, BROKER);
            long first = registration.epoch();
            relay.cut();
            await().until(() -> zooKeeper.stat(PATH) == null);
            relay.heal();

            await().atMost(Duration.ofSeconds(30)).until(() -> registration.epoch() > first);
            assertThat(idLost).isEmpty();
        }
    }

    @Test
    void waitsOutADeadPredecessorWhichOnItsReturnHearsThatTheIdIsLost() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient predecessor = connect(relay.address(), 1000);
                ZkClient successor = connect(zooKeeper.address(), 20_000)) {
            long first = register(predecessor, BROKER).epoch();
            relay.cut();
            assertThat(register(successor, BROKER).epoch()).isGreaterThan(first);

            relay.heal();
            await().atMost(Duration.ofSeconds(30)).until(() -> !idLost.isEmpty());
            assertThat(idLost).singleElement().asString().contains("Broker id 7 is in use");
        }
    }

    @Test
    void doesNotJoinAZooKeeperThatHasLostTheCluster() throws Exception {
        try (ZkClient zk = connect(zooKeeper.address(), 20_000)) {
            String clusterId = zk.clusterId(null);
            register(zk, BROKER);
            zooKeeper.delete("/cluster");
            zooKeeper.delete(PATH);

            await().until(() -> !idLost.isEmpty());
            assertThat(idLost.get(0)).hasMessageContainingAll(clusterId, "holds no cluster");
        }
    }

    @Test
    void refusesWithoutWaitingWhenTheHolderAnswersElsewhere() throws Exception {
        try (ServerSocket rivalPort = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ZkClient rival = connect(zooKeeper.address(), 60_000);
                ZkClient zk = connect(zooKeeper.address(), 60_000)) {
            register(rival, broker(rivalPort.getLocalPort()));

            assertThatThrownBy(() -> register(zk, BROKER))
                    .isInstanceOf(StartupException.class)
                    .hasMessageContainingAll("Broker id 7 is in use", ":" + rivalPort.getLocalPort());
            rivalPort.setSoTimeout(10_000);
            rivalPort.accept().close();
        }
    }
}
