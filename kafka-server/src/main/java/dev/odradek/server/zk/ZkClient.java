package dev.odradek.server.zk;

import dev.odradek.common.Uuid;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.support.StartupException;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's ZooKeeper session, and what it learns there before it can start. Thread-safe; every call blocks. */
public final class ZkClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ZkClient.class);
    private static final long RETRY_MS = 100;
    private static final long UPKEEP_RETRY_MS = 1000;
    private static final int MAX_CONFLICTS = 1000;

    private final String address;
    private final Duration patience;
    private final Session session;
    private final ScheduledExecutorService upkeep = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("zk-upkeep", true), new ThreadPoolExecutor.DiscardPolicy());

    private volatile @Nullable String joinedCluster;

    private ZkClient(String address, Duration sessionTimeout, Duration patience, ZkSecurity security) {
        this.address = address;
        this.patience = patience;
        this.session = Session.open(address, sessionTimeout, patience, security);
    }

    /** Connects as the broker, and creates nothing. */
    public static ZkClient open(BrokerConfig config, Duration patience) {
        return new ZkClient(
                config.get(BrokerKeys.ZOOKEEPER_CONNECT),
                Duration.ofMillis(config.get(BrokerKeys.ZOOKEEPER_SESSION_TIMEOUT_MS)),
                patience,
                ZkSecurity.forBroker(config.inForce()));
    }

    /** Creates the chroot and the standard nodes where they are missing. */
    public void moveIn() {
        atStart(this::createSkeleton);
        warnIfStillOpen();
    }

    /**
     * For a tool. One that {@code mayComeFirst} creates the standard nodes as a broker would. Any other creates nothing,
     * and gets a StartupException if they are missing.
     */
    public static ZkClient visit(String address, Duration timeout, ZkSecurity security, boolean mayComeFirst) {
        ZkClient client = new ZkClient(address, timeout, timeout, security);
        try {
            if (mayComeFirst) {
                client.atStart(client::createSkeleton);
            } else if (client.atStart(() ->
                            client.session.read(List.of(client.session.paths().configChanges())))
                    .isEmpty()) {
                throw new StartupException("ZooKeeper at " + address + " holds no cluster. Check the chroot in the"
                        + " brokers' zookeeper.connect, or start a broker once.");
            }
            return client;
        } catch (StartupException e) {
            client.close();
            throw e;
        }
    }

    /** Whether a broker has ever started here. */
    public boolean holdsCluster() {
        return !atStart(() -> session.read(List.of(session.paths().clusterId())))
                .isEmpty();
    }

    /** Not a reason to stop: a running cluster is locked by restarting its brokers first, and migrating then. */
    private void warnIfStillOpen() {
        String path = session.paths().configs();
        if (session.security().locksNodes()
                && atStart(() -> session.call(zooKeeper -> zooKeeper.getACL(path, null)))
                        .containsAll(ZooDefs.Ids.OPEN_ACL_UNSAFE)) {
            LOG.warn("zookeeper.set.acl locks only new znodes, and the older ones are open to anyone. Once every broker"
                    + " has the setting, run zookeeper-security-migration.sh --zookeeper.acl secure");
        }
    }

    private boolean createSkeleton() {
        return createMissing(session.paths().skeleton());
    }

    /** Takes parents before their children. */
    boolean createMissing(List<String> skeleton) {
        return untilWon(() -> {
            session.catchUp();
            Set<String> present = session.read(skeleton).keySet();
            List<Op> missing = skeleton.stream()
                    .filter(path -> !present.contains(path))
                    .map(path -> Session.create(path, null))
                    .toList();
            return missing.isEmpty() || session.attempt(missing);
        });
    }

    /** Repeats an attempt that a rival's write can spoil. Returns true, or gives up with a ZkException. */
    static boolean untilWon(BooleanSupplier attempt) {
        for (int conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
            if (attempt.getAsBoolean()) {
                return true;
            }
        }
        throw new ZkException(
                Code.BADVERSION, null, "others changed the same znodes first, " + MAX_CONFLICTS + " times");
    }

    /**
     * The cluster's id. A broker that has data never founds a cluster: it would take an empty ZooKeeper, or a wrong
     * chroot, for a cluster without topics.
     */
    public String clusterId(@Nullable String expectedOnDisk) {
        String id = atStart(() -> readOrCreateClusterId(expectedOnDisk));
        joinedCluster = id;
        return id;
    }

    /** Throws a StartupException if ZooKeeper has come back without the cluster that this broker joined. */
    void requireSameCluster() {
        String joined = joinedCluster;
        if (joined != null) {
            readClusterId(joined);
        }
    }

    private String readOrCreateClusterId(@Nullable String expectedOnDisk) {
        while (true) {
            String id = readClusterId(expectedOnDisk);
            if (id != null) {
                return id;
            }
            byte[] fresh = Json.object("version", "1", "id", Uuid.randomUuid().toString());
            session.attempt(List.of(Session.create(session.paths().clusterId(), fresh)));
        }
    }

    /** Null if there is none. Throws a StartupException unless it is the expected one. */
    @Nullable
    String readClusterId(@Nullable String expectedOnDisk) {
        String path = session.paths().clusterId();
        session.catchUp();
        Znode node = session.read(path);
        String id = node == null ? null : node.decode(json -> json.get("id").text());
        if (node != null && id == null) {
            throw new StartupException("The znode " + path + " holds no cluster id. Set it to "
                    + "{\"version\":\"1\",\"id\":\"ID\"}, with the cluster.id from a broker's meta.properties.");
        }
        if (expectedOnDisk != null && !expectedOnDisk.equals(id)) {
            throw wrongCluster(expectedOnDisk, id == null ? "holds no cluster" : "holds cluster " + id);
        }
        return id;
    }

    private StartupException wrongCluster(String expectedOnDisk, String found) {
        return new StartupException("The data in log.dirs belongs to cluster " + expectedOnDisk + ", but ZooKeeper at "
                + address + " " + found + ". Check zookeeper.connect and its chroot, restore ZooKeeper's data, or "
                + "point log.dirs at an empty directory. No data was changed.");
    }

    /** An id above {@code reservedMaxId} that no other broker was given. */
    public int generateBrokerId(int reservedMaxId) {
        String path = session.paths().brokerSequence();
        int sequence = atStart(() -> session.call(zooKeeper -> zooKeeper.setData(path, new byte[0], -1)))
                .getVersion();
        return reservedMaxId + sequence;
    }

    Session session() {
        return session;
    }

    /** Repeats {@code work} through an outage that is no longer than the connection timeout. */
    <T> T patiently(Supplier<T> work) {
        long deadlineNs = System.nanoTime() + patience.toNanos();
        while (true) {
            try {
                return work.get();
            } catch (ZkException e) {
                if (!e.isOutage() || System.nanoTime() - deadlineNs > 0) {
                    throw e;
                }
                pause();
            }
        }
    }

    <T> T atStart(Supplier<T> work) {
        try {
            return patiently(work);
        } catch (ZkException e) {
            throw new StartupException(
                    "ZooKeeper at " + address + " failed a request (" + e.getMessage() + "). " + remedyFor(e), e);
        }
    }

    private String remedyFor(ZkException failure) {
        return switch (failure.code()) {
            case NOAUTH, INVALIDACL, SESSIONCLOSEDREQUIRESASLAUTH ->
                session.security().hasIdentity()
                        ? "Use the identity that owns the znodes, and check that ZooKeeper has an authProvider for it."
                        : "It takes an identity. " + ZkSecurity.HOW_TO_GET_AN_IDENTITY;
            default -> "Check that it has a quorum.";
        };
    }

    static void pause() {
        try {
            Thread.sleep(RETRY_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ZkException(e);
        }
    }

    /**
     * Has {@code task} run in the background after every reconnection, and whenever the returned trigger is called. A
     * run that fails is repeated without limit.
     */
    Runnable keepUp(Runnable task) {
        Chore chore = new Chore(task);
        session.onStateChange(state -> {
            if (state == ConnectionState.RECONNECTED) {
                chore.schedule(0);
            }
        });
        return () -> chore.schedule(0);
    }

    /** Ends the session, which removes this broker's ephemeral nodes at once. */
    @Override
    public void close() {
        upkeep.shutdownNow();
        session.close();
    }

    private final class Chore {
        private final Runnable task;
        private final AtomicBoolean scheduled = new AtomicBoolean();

        Chore(Runnable task) {
            this.task = task;
        }

        void schedule(long delayMs) {
            if (scheduled.compareAndSet(false, true)) {
                upkeep.schedule(this::run, delayMs, TimeUnit.MILLISECONDS);
            }
        }

        private void run() {
            scheduled.set(false);
            try {
                task.run();
            } catch (RuntimeException e) {
                if (!upkeep.isShutdown()) {
                    LOG.warn("Trying again in {} ms after {}", UPKEEP_RETRY_MS, e.toString());
                    schedule(UPKEEP_RETRY_MS);
                }
            }
        }
    }
}
