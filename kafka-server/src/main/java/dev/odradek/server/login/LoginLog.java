package dev.odradek.server.login;

import dev.odradek.server.metrics.Meter;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.support.RateLimit;
import java.net.SocketAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the logins of one listener, and logs as many of the failures as cannot flood a disk. Thread-safe. */
final class LoginLog {
    private static final Logger LOG = LoggerFactory.getLogger(LoginLog.class);
    private static final MetricName.Group GROUP = new MetricName.Group("kafka.network", "SocketServer");

    private static final int LINES_PER_SECOND = 5;
    private static final int BURST_MS = 10_000;
    private static final int MAX_REASON_CHARS = 400;

    private final String listener;
    private final Metrics metrics;
    private final Meter logins;
    private final Meter renewals;
    private final Meter failedLogins;
    private final Meter failedRenewals;
    private final Meter expiries;
    private final RateLimit lines = new RateLimit(BURST_MS);
    private long unlogged;

    LoginLog(String listener, Metrics metrics) {
        this.listener = listener;
        this.metrics = metrics;
        logins = meter("SuccessfulAuthenticationsPerSec", "Connections that logged in.");
        renewals = meter("SuccessfulReauthenticationsPerSec", "Sessions that were renewed.");
        failedLogins = meter("FailedAuthenticationsPerSec", "Connections that were refused before they logged in.");
        failedRenewals = meter("FailedReauthenticationsPerSec", "Sessions whose renewal was refused.");
        expiries = meter("ExpiredConnectionsKilledPerSec", "Connections closed for a request after their session.");
        lines.setRate(LINES_PER_SECOND);
    }

    private Meter meter(String name, String help) {
        return metrics.meter(GROUP.name(name, help).with("listener", listener), "connections");
    }

    void onLoggedIn(boolean again) {
        (again ? renewals : logins).mark(1);
    }

    void onFailed(boolean again, SocketAddress peer, String reason) {
        (again ? failedRenewals : failedLogins).mark(1);
        write("Failed authentication", peer, reason);
    }

    void onExpired(SocketAddress peer, String principal) {
        expiries.mark(1);
        write("Expired session", peer, principal + " did not log in again in time");
    }

    private synchronized void write(String event, SocketAddress peer, String reason) {
        long nowNs = System.nanoTime();
        if (lines.delayNs(nowNs) > 0) {
            unlogged++;
            return;
        }
        lines.record(1, nowNs);
        String skipped = unlogged == 0 ? "" : " (" + unlogged + " more were not logged)";
        unlogged = 0;
        LOG.warn("{} from {} on {}{}: {}", event, peer, listener, skipped, printable(reason));
    }

    /** A client's text can neither begin a line of its own nor steer a terminal. */
    static String printable(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(MAX_REASON_CHARS).forEach(letter -> {
            switch (Character.getType(letter)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    shown.append(String.format("\\u%04x", letter));
                default -> shown.appendCodePoint(letter);
            }
        });
        return shown.toString();
    }
}
