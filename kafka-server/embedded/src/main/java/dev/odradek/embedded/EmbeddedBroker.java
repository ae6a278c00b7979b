package dev.odradek.embedded;

import static java.util.Objects.requireNonNull;

import dev.odradek.server.Broker;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.ClusterView;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker that keeps its port and its data through restarts. */
final class EmbeddedBroker {
    /** What says who and where a broker is, and so is not the test's to choose. */
    static final Set<String> OWN_KEYS = Set.of(
            "broker.id", "node.id", "listeners", "advertised.listeners", "log.dirs", "log.dir", "zookeeper.connect");

    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
    private static final long PATIENCE_MS = 60_000;

    private final int id;
    private final Map<String, String> settings;
    private int port;
    private @Nullable Broker running;
    private volatile @Nullable String fatalProblem;

    EmbeddedBroker(int id, Map<String, String> chosen, String zooKeeper, Path folder) {
        this.id = id;
        settings = new HashMap<>(chosen);
        settings.put("broker.id", Integer.toString(id));
        settings.put("zookeeper.connect", zooKeeper);
        settings.put("log.dirs", folder.toString());
    }

    synchronized void start() {
        requireHealthy();
        settings.put("listeners", "PLAINTEXT://" + address());
        running = Broker.start(BrokerConfig.of(settings), this::onFatal);
        ClusterView first = await("itself", view -> view.brokers().containsKey(id));
        port = requireNonNull(first.brokers().get(id))
                .endpoints()
                .get(0)
                .address()
                .port();
    }

    synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    int id() {
        return id;
    }

    synchronized boolean isRunning() {
        return running != null;
    }

    synchronized String address() {
        return EmbeddedKafka.HOST + ":" + port;
    }

    /** Waits until what this broker tells clients satisfies {@code condition}. */
    synchronized ClusterView await(String what, Predicate<ClusterView> condition) {
        requireHealthy();
        try {
            return requireNonNull(running).when(condition, PATIENCE_MS).join();
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "Broker " + id + " has not heard of " + what + " after " + PATIENCE_MS + " ms.", e.getCause());
        }
    }

    void requireHealthy() {
        if (fatalProblem != null) {
            throw new IllegalStateException("Broker " + id + " failed: " + fatalProblem);
        }
    }

    /** A broker's own process would end here. The caller may be a thread that the stop waits for. */
    private void onFatal(String problem) {
        LOG.error("Broker {} failed: {}", id, problem);
        fatalProblem = problem;
        new Thread(this::stop, "stop-broker-" + id).start();
    }
}
