package dev.odradek.server.network;

import dev.odradek.server.support.LogText;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;

/** Logs a warning that clients can cause at will, and drops those that follow it too soon. Thread-safe. */
final class SparseWarnings {
    private static final long QUIET_SECONDS = 10;

    private final Logger log;
    private long quietUntilNs = System.nanoTime();

    SparseWarnings(Logger log) {
        this.log = log;
    }

    synchronized void warn(String text, long nowNs) {
        if (nowNs - quietUntilNs >= 0) {
            quietUntilNs = nowNs + TimeUnit.SECONDS.toNanos(QUIET_SECONDS);
            log.warn("{}. Others in the next {} s are not logged", LogText.oneLine(text), QUIET_SECONDS);
        }
    }
}
