package dev.odradek.server.log;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The logs of one directory that have changed lately, and when they are synced. The frequent chores visit no other. */
final class BusyLogs {
    /** A log that has not changed for this long gives up what it holds in memory. */
    private static final long IDLE_MS = 30_000;

    private static final long QUIET_MS = 10_000;
    private static final int QUIET_UNSYNCED_BYTES = 1 << 20;
    private static final int BUSY_UNSYNCED_BYTES = 16 << 20;
    private static final int LARGE_SEGMENT_BYTES = 64 << 20;

    private final LogDirectory directory;
    private final Set<PartitionLog> logs = ConcurrentHashMap.newKeySet();

    BusyLogs(LogDirectory directory) {
        this.directory = directory;
    }

    void add(PartitionLog log) {
        if (!logs.contains(log)) {
            logs.add(log);
        }
    }

    void remove(PartitionLog log) {
        logs.remove(log);
    }

    /** Writes what the busy logs hold in memory, and lets go of those that have fallen idle. */
    void writeBacklogs() throws IOException {
        long nowMs = directory.chores().nowMs();
        for (PartitionLog log : List.copyOf(logs)) {
            long changedMs = log.changedMs();
            boolean idle = nowMs - changedMs >= IDLE_MS && log.files().isSynced();
            log.files().writeBacklog(idle);
            if (idle) {
                log.contents().recent().clear();
                logs.remove(log);
                if (log.changedMs() != changedMs) {
                    logs.add(log);
                }
            }
        }
    }

    /** Also syncs the active segment of a log that has fallen quiet, unless that would spare a recovery little. */
    void syncClosedSegments() throws IOException {
        for (PartitionLog log : logs) {
            if (directory.chores().isStopping()) {
                // A clean stop syncs the rest together, which is much quicker.
                return;
            }
            boolean quiet = directory.chores().nowMs() - log.changedMs() >= QUIET_MS;
            sync(log, quiet && log.files().unsyncedActiveBytes() >= QUIET_UNSYNCED_BYTES);
        }
    }

    /** A small segment is left until it closes, and may well be deleted before it has cost the disk anything. */
    void syncLargeActiveSegments() throws IOException {
        boolean moved = false;
        for (PartitionLog log : logs) {
            if (log.policy().segmentBytes() >= LARGE_SEGMENT_BYTES
                    && log.files().unsyncedActiveBytes() >= BUSY_UNSYNCED_BYTES) {
                sync(log, true);
                moved = true;
            }
        }
        if (moved) {
            directory.writeCheckpoints();
        }
    }

    private void sync(PartitionLog log, boolean withActive) throws IOException {
        long before = log.files().recoveryPoint();
        log.files().sync(withActive);
        if (log.files().recoveryPoint() != before) {
            directory.onOffsetsChanged();
        }
    }
}
