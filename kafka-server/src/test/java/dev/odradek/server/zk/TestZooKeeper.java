package dev.odradek.server.zk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.odradek.server.config.BrokerConfig;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.apache.curator.utils.CloseableUtils;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/** An empty chroot on a real server that all tests share, seen as an operator's shell would see it. */
public final class TestZooKeeper {
    private static final AtomicInteger CHROOTS = new AtomicInteger();
    private static final TestingServer SERVER;
    private static final CuratorFramework SHELL;

    static {
        Map<String, Object> options = Map.of("maxSessionTimeout", "60000", "clientPortAddress", "127.0.0.1");
        try {
            SERVER =
                    new TestingServer(new InstanceSpec(null, -1, -1, -1, true, -1, 100, 0, options, "127.0.0.1"), true);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        SHELL = CuratorFrameworkFactory.newClient(SERVER.getConnectString(), new RetryNTimes(3, 100));
        SHELL.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> CloseableUtils.closeQuietly(SERVER)));
    }

    private final String chroot = "/tests/cluster" + CHROOTS.incrementAndGet();

    /** A candidacy that hears of no change. */
    static ControllerSeat seat(ZkClient client, int brokerId) {
        return new ControllerSeat(client, brokerId, new ControllerSeat.Listener() {
            @Override
            public void onSeatChanged() {}

            @Override
            public void onReconnected() {}

            @Override
            public void onSessionLost() {}
        });
    }

    public String address() {
        return SERVER.getConnectString() + chroot;
    }

    public FaultyRelay relay() throws Exception {
        return new FaultyRelay(SERVER.getPort(), chroot);
    }

    /** Takes alternating keys and values, which may replace zookeeper.connect. */
    public BrokerConfig config(String... settings) {
        Map<String, String> given = new HashMap<>(
                Map.of("zookeeper.connect", address(), "log.dirs", "unused", "listeners", "PLAINTEXT://127.0.0.1:0"));
        for (int i = 0; i < settings.length; i += 2) {
            given.put(settings[i], settings[i + 1]);
        }
        return BrokerConfig.of(given);
    }

    /** Null if there is no such node. */
    public Stat stat(String path) throws Exception {
        return SHELL.checkExists().forPath(chroot + path);
    }

    public String get(String path) throws Exception {
        return new String(SHELL.getData().forPath(chroot + path), UTF_8);
    }

    public List<String> list(String path) throws Exception {
        return SHELL.getChildren().forPath(chroot + path);
    }

    public void put(String path, String text) throws Exception {
        SHELL.create().orSetData().creatingParentsIfNeeded().forPath(chroot + path, text.getBytes(UTF_8));
    }

    /** Leaves everyone these of ZooDefs.Perms. */
    public void restrict(String path, int permissions) throws Exception {
        SHELL.setACL()
                .withACL(List.of(new ACL(permissions, ZooDefs.Ids.ANYONE_ID_UNSAFE)))
                .forPath(chroot + path);
    }

    public void delete(String path) throws Exception {
        SHELL.delete().deletingChildrenIfNeeded().forPath(chroot + path);
    }

    /** Connects as a starting broker does, which creates the chroot and the standard nodes. */
    public static ZkClient connect(BrokerConfig config) {
        ZkClient zk = ZkClient.open(config, Duration.ofMillis(config.zooKeeperConnectionTimeoutMs()));
        try {
            zk.moveIn();
            return zk;
        } catch (RuntimeException e) {
            zk.close();
            throw e;
        }
    }
}
