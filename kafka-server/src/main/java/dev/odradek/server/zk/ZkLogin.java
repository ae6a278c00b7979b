package dev.odradek.server.zk;

import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between one ZooKeeper handle and Curator, to which a connection counts only once it has logged in. After a
 * failed login the handle would go on without an identity or stay dead for good, so Curator hears that the session has
 * expired, and makes a new one.
 */
final class ZkLogin implements Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(ZkLogin.class);
    private static final long RETRY_MS = 1000;

    private final Watcher curator;
    private final Runnable onFailure;
    private volatile boolean succeeded;
    private volatile boolean failed;

    ZkLogin(Watcher curator, Runnable onFailure) {
        this.curator = curator;
        this.onFailure = onFailure;
    }

    boolean hasSucceeded() {
        return succeeded && !failed;
    }

    @Override
    public void process(WatchedEvent event) {
        if (failed) {
            return;
        }
        if (event.getType() != EventType.None) {
            curator.process(event);
            return;
        }
        switch (event.getState()) {
            case SyncConnected -> LOG.debug("Logging in to ZooKeeper");
            case SaslAuthenticated -> {
                succeeded = true;
                report(KeeperState.SyncConnected);
            }
            case AuthFailed -> startOver();
            default -> curator.process(event);
        }
    }

    /** Holds up the events of a handle that has no further use. */
    private void startOver() {
        failed = true;
        onFailure.run();
        report(KeeperState.Disconnected);
        try {
            Thread.sleep(RETRY_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        report(KeeperState.Expired);
    }

    private void report(KeeperState state) {
        curator.process(new WatchedEvent(EventType.None, state, null));
    }
}
