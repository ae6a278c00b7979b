package dev.odradek.server.log;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Keeps the number of open segment files within a bound, by closing those that were not used lately. A pinned file is
 * never closed, so reads in flight can exceed the bound for a while. Thread-safe.
 */
final class OpenFiles {
    /** Any system allows this many, so a small broker never pays for loading the management classes. */
    private static final int ALWAYS_ALLOWED = 128;

    private final Set<SegmentFile> open = ConcurrentHashMap.newKeySet();
    private volatile int limit;
    private boolean limitIsFinal;

    /** Takes up to half of the process's descriptors, and leaves the rest to sockets. */
    OpenFiles() {
        limit = ALWAYS_ALLOWED;
    }

    OpenFiles(int limit) {
        this.limit = limit;
        limitIsFinal = true;
    }

    int count() {
        return open.size();
    }

    void onOpened(SegmentFile file) {
        open.add(file);
    }

    void onClosed(SegmentFile file) {
        open.remove(file);
    }

    /** The caller must hold no file's lock. */
    void enforceLimit() {
        if (count() > limit) {
            shrink();
        }
    }

    /** Closes the files that nobody has used since the last call. */
    void closeIdle() {
        open.forEach(SegmentFile::closeUnlessUsed);
    }

    private synchronized void shrink() {
        if (!limitIsFinal) {
            UnixOperatingSystemMXBean system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
            limit = (int) Math.min(system.getMaxFileDescriptorCount() / 2, Integer.MAX_VALUE);
            limitIsFinal = true;
        }
        // Going somewhat below the limit spreads the cost of a sweep over many opens.
        int target = limit - Math.min(limit / 8, ALWAYS_ALLOWED);
        for (int sweep = 0; sweep < 2; sweep++) {
            for (SegmentFile file : open) {
                if (count() <= target) {
                    return;
                }
                file.closeUnlessUsed();
            }
        }
    }
}
