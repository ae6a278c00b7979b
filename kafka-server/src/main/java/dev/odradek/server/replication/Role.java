package dev.odradek.server.replication;

import dev.odradek.server.log.PartitionLog;

/** A replica's time as leader or as follower, for one leader epoch, as a reader of its log sees it. */
public interface Role {
    /** One consistent look at the partition. */
    record Bounds(long stableOffset, long highWatermark, long logEnd, boolean highWatermarkCurrent) {
        /** The stable offset is read first, since the high watermark may rise meanwhile. */
        static Bounds of(PartitionLog log, boolean highWatermarkCurrent) {
            return new Bounds(log.lastStableOffset(), log.highWatermark(), log.endOffset(), highWatermarkCurrent);
        }

        public long limitFor(Visibility visibility) {
            return switch (visibility) {
                case ALL -> logEnd;
                case REPLICATED -> highWatermark;
                case COMMITTED -> stableOffset;
            };
        }
    }

    int leaderEpoch();

    PartitionLog log();

    Bounds bounds();

    /** Call after a read too: once the epoch is over, the log may have been cut and rewritten under the reader. */
    void requireCurrent();
}
