package dev.odradek.server.zk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SessionLeaseTest {
    private static final String PATH = "/brokers/ids/7";
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final TestZooKeeper zooKeeper = new TestZooKeeper();

    private static long register(ZkClient zk) {
        Session session = zk.session();
        String path = session.paths().broker(7);
        session.multi(List.of(Session.createEphemeral(path, new byte[0])));
        return session.read(path).stat().getCzxid();
    }

    private static void awaitDoubt(SessionLease lease, boolean expected) {
        await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(() -> lease.isInDoubt() == expected);
    }

    @Test
    void itIsInDoubtWhileDisconnectedOrEvictedAndUntilANewRegistrationHasItsRoles() throws Exception {
        try (FaultyRelay relay = zooKeeper.relay();
                ZkClient zk = TestZooKeeper.connect(zooKeeper.config(
                        "zookeeper.connect", relay.address(), "zookeeper.session.timeout.ms", "60000"));
                SessionLease lease = new SessionLease(zk, 7)) {
            lease.onRolesTaken(register(zk));
            assertThat(lease.isInDoubt()).isTrue();
            lease.start();
            awaitDoubt(lease, false);

            relay.cut();
            awaitDoubt(lease, true);
            relay.heal();
            awaitDoubt(lease, false);

            zooKeeper.delete(PATH);
            awaitDoubt(lease, true);
            long epoch = register(zk);
            await().during(Duration.ofMillis(200)).until(lease::isInDoubt);
            lease.onRolesTaken(epoch);
            awaitDoubt(lease, false);
        }
    }

    /** As after SIGSTOP, no event tells of any trouble. */
    @Test
    void itRunsOutByTheClockAlone() {
        try (ZkClient zk = TestZooKeeper.connect(
                zooKeeper.config("zookeeper.session.timeout.ms", "3000", "zookeeper.connection.timeout.ms", "60000"))) {
            SessionLease lease = new SessionLease(zk, 7);
            lease.onRolesTaken(register(zk));
            lease.start();
            awaitDoubt(lease, false);
            lease.close();
            awaitDoubt(lease, true);
        }
    }
}
