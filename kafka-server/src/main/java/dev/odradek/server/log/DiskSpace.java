package dev.odradek.server.log;

import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The room left under one log directory. Appends count down from the last measurement, and stop at a reserve that is
 * kept for indexes, checkpoints and a restart. Since other programs can take that too, some more is held in a file,
 * which is given up when nothing else is left. Thread-safe.
 */
final class DiskSpace {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);
    private static final int RESERVE_SHARE = 16;
    private static final long MAX_RESERVE_BYTES = 256 << 20;
    private static final long MAX_BALLAST_BYTES = 4 << 20;
    private static final int BLOCK_BYTES = 4096;

    private final Path directory;
    private final Path ballast;
    private final AtomicLong leftBytes = new AtomicLong();
    private volatile long reserveBytes;
    private volatile boolean full;

    DiskSpace(Path directory) {
        this.directory = directory;
        this.ballast = directory.resolve(".reserve");
    }

    long totalBytes() {
        return directory.toFile().getTotalSpace();
    }

    long usableBytes() {
        return directory.toFile().getUsableSpace();
    }

    boolean isFull() {
        return full;
    }

    /** Whether an append may go ahead. It makes no system call. A {@code vital} one may use most of the reserve. */
    boolean take(int bytes, boolean vital) {
        if (full && !vital) {
            return false;
        }
        if (leftBytes.addAndGet(-bytes) >= (vital ? ballastBytes() / 2 : reserveBytes)) {
            return true;
        }
        becomeFull();
        return false;
    }

    /** Whether so many bytes would leave the reserve alone. */
    boolean hasSpare(long bytes) {
        return !full && leftBytes.get() - bytes >= reserveBytes;
    }

    /** Whether a write failed for lack of room. If so, all appends are refused until the next measurement. */
    boolean explains(IOException failure) {
        // The system's message may be translated. After a failed sync nobody knows what the file holds.
        String message = String.valueOf(failure.getMessage());
        boolean exhausted = !(failure instanceof SyncFailedException)
                && (message.contains("No space left")
                        || message.contains("quota exceeded")
                        || (totalBytes() > 0 && usableBytes() < BLOCK_BYTES));
        if (exhausted) {
            leftBytes.set(0);
            becomeFull();
        }
        return exhausted;
    }

    void dropBallastIfNeeded() throws IOException {
        reserveBytes = Math.min(totalBytes() / RESERVE_SHARE, MAX_RESERVE_BYTES);
        if (usableBytes() < ballastBytes() / 2) {
            Files.deleteIfExists(ballast);
        }
    }

    /** Resuming takes more room than going on does, so that a disk at the limit does not flap. */
    void measure() {
        long usableBytes = usableBytes();
        leftBytes.set(usableBytes);
        if (usableBytes < reserveBytes) {
            becomeFull();
        } else if (full && usableBytes >= reserveBytes + ballastBytes() * 2) {
            full = false;
            LOG.info("{} has room again, and takes writes", directory);
        }
    }

    void layBallastIfMissing() throws IOException {
        if (!full && ballast.toFile().length() < ballastBytes() && take((int) ballastBytes(), false)) {
            // Zeros would take no room on a file system that compresses.
            byte[] block = new byte[16 * BLOCK_BYTES];
            ThreadLocalRandom.current().nextBytes(block);
            try (var out = Files.newOutputStream(ballast)) {
                for (long written = 0; written < ballastBytes(); written += block.length) {
                    out.write(block);
                }
            }
        }
    }

    private long ballastBytes() {
        return Math.min(reserveBytes / 2, MAX_BALLAST_BYTES);
    }

    private synchronized void becomeFull() {
        if (!full) {
            full = true;
            LOG.warn(
                    "The disk of {} is full, so writes are refused until {} MiB are free. Delete topics or records,"
                            + " shorten their retention, or enlarge the disk",
                    directory,
                    (reserveBytes + ballastBytes() * 2) >> 20);
        }
    }
}
