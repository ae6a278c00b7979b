package dev.odradek.server.replication;

import dev.odradek.server.log.PartitionLog;

/** A replica's time as leader or as follower, for one leader epoch, as a reader of its log sees it. */
public interface Role {
    /** One consistent look at the partition. */
    record Bounds(long highWatermark, long logEnd, boolean highWatermarkCurrent) {
        /** A client sees only what is replicated; a follower sees all. */
        public long limitFor(boolean follower) {
            return follower ? logEnd : highWatermark;
        }
    }

    PartitionLog log();

    Bounds bounds();

    /** Call after a read too: once the epoch is over, the log may have been cut and rewritten under the reader. */
    void requireCurrent();
}
