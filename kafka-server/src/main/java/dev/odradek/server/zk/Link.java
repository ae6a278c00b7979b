package dev.odradek.server.zk;

import dev.odradek.server.support.StartupException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.common.ZKConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The ZooKeeper handle under a {@link Session}. Curator renews it when it breaks, expires or fails to log in. */
final class Link implements AutoCloseable {
    private enum FirstContact {
        CONNECTED,
        LOGIN_FAILED,
        SILENCE
    }

    private final String address;
    private final ZkSecurity security;
    private final ZKClientConfig options;
    private final CuratorFramework curator;
    private final CompletableFuture<FirstContact> firstContact = new CompletableFuture<>();
    private volatile @Nullable ZkLogin login;
    private volatile boolean closed;

    Link(String address, Duration sessionTimeout, int maxResponseBytes, ZkSecurity security) {
        this.address = address;
        this.security = security;
        options = security.clientOptions();
        options.setProperty(ZKConfig.JUTE_MAXBUFFER, String.valueOf(maxResponseBytes));
        curator = CuratorFrameworkFactory.builder()
                .connectString(address.split("/", 2)[0])
                .sessionTimeoutMs((int) sessionTimeout.toMillis())
                .connectionTimeoutMs((int) sessionTimeout.toMillis())
                .retryPolicy(new RetryNTimes(0, 0))
                .ensembleTracker(false)
                .zookeeperFactory((servers, timeoutMs, watcher, readOnly) -> newHandle(servers, timeoutMs, watcher))
                .build();
    }

    /** Returns once connected and logged in. Otherwise it closes this, and throws a StartupException. */
    void establish(Duration timeout) {
        onStateChange(state -> {
            if (state.isConnected()) {
                firstContact.complete(FirstContact.CONNECTED);
            }
        });
        curator.start();
        FirstContact outcome = awaitFirstContact(timeout);
        if (outcome != FirstContact.CONNECTED) {
            close();
            throw new StartupException(
                    outcome == FirstContact.LOGIN_FAILED
                            ? security.explainFailedLogin(address)
                            : "Cannot reach ZooKeeper at " + address + " within " + timeout.toMillis() + " ms. "
                                    + security.explainSilence(address));
        }
    }

    private FirstContact awaitFirstContact(Duration timeout) {
        try {
            return firstContact.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException e) {
            return FirstContact.SILENCE;
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
            throw new ZkException(e);
        }
    }

    private ZooKeeper newHandle(String servers, int sessionTimeoutMs, Watcher watcher) throws IOException {
        if (!security.logsIn()) {
            return new ZooKeeper(servers, sessionTimeoutMs, watcher, options);
        }
        ZkLogin next = new ZkLogin(
                event -> {
                    // A failed login reports late, and Curator would answer with a new handle even when closed.
                    if (!closed) {
                        watcher.process(event);
                    }
                },
                this::onFailedLogin);
        login = next;
        return new ZooKeeper(servers, sessionTimeoutMs, next, options);
    }

    private void onFailedLogin() {
        if (!firstContact.complete(FirstContact.LOGIN_FAILED) && !closed) {
            LoggerFactory.getLogger(Link.class).warn("{} Trying again.", security.explainFailedLogin(address));
        }
    }

    /** Never a handle that should have logged in and has not. */
    ZooKeeper handle() throws Exception {
        ZooKeeper handle = curator.getZookeeperClient().getZooKeeper();
        ZkLogin current = login;
        if (current != null && !current.hasSucceeded()) {
            throw new KeeperException.ConnectionLossException();
        }
        return handle;
    }

    void onStateChange(Consumer<ConnectionState> listener) {
        curator.getConnectionStateListenable().addListener((client, state) -> listener.accept(state));
    }

    @Override
    public void close() {
        closed = true;
        curator.close();
    }
}
