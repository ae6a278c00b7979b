package dev.odradek.server.zk;

import dev.odradek.server.metrics.Meter;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Recorder;
import org.apache.curator.framework.state.ConnectionState;

/** The state of the ZooKeeper session, what has happened to it, and how long its requests take. */
public final class SessionMetrics {
    private static final MetricName.Group SESSION = new MetricName.Group("kafka.server", "SessionExpireListener");
    private static final MetricName LATENCY = new MetricName.Group("kafka.server", "ZooKeeperClientMetrics")
            .name("ZooKeeperRequestLatencyMs", "Time that a batch of ZooKeeper reads or writes took.");

    private final Meter connects;
    private final Meter disconnects;
    private final Meter expiries;
    private final Recorder latencyNs = new Recorder();
    private volatile boolean connected = true;

    /** {@code zk} has just connected. */
    public SessionMetrics(ZkClient zk, Metrics metrics) {
        connects = metrics.meter(SESSION.name("ZooKeeperSyncConnectsPerSec", "Connections made."), "syncconnects");
        disconnects = metrics.meter(SESSION.name("ZooKeeperDisconnectsPerSec", "Connections lost."), "disconnects");
        expiries = metrics.meter(SESSION.name("ZooKeeperExpiresPerSec", "Sessions lost."), "expires");
        metrics.gauge(
                SESSION.name("SessionState", "CONNECTED or CONNECTING."), () -> connected ? "CONNECTED" : "CONNECTING");
        metrics.histogram(LATENCY, 1e-6).include(latencyNs);
        connects.mark(1);
        zk.session().onStateChange(this::onStateChange);
        zk.session().onAnswer(this::onAnswer);
    }

    public boolean isConnected() {
        return connected;
    }

    private void onStateChange(ConnectionState state) {
        connected = state.isConnected();
        switch (state) {
            case RECONNECTED -> connects.mark(1);
            case SUSPENDED -> disconnects.mark(1);
            case LOST -> expiries.mark(1);
            default -> {}
        }
    }

    private synchronized void onAnswer(long elapsedNs) {
        latencyNs.record(elapsedNs);
    }
}
