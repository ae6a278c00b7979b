package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;

/**
 * When tombstones and markers may go: once the delete horizon in their batch has passed and every replica holds them.
 * It serves one pass, and afterwards tells when those that the pass kept are worth another.
 */
final class Horizons {
    private static final long NEVER = Long.MAX_VALUE;

    private final long passMs;
    private final long nextMs;
    private final long commonOffset;

    /** The earliest horizon of those kept that every replica holds. */
    private long commonMs = NEVER;

    /** The earliest horizon and the lowest offset of the others. */
    private long awaitedMs = NEVER;

    private long awaitedOffset = NEVER;

    Horizons(long passMs, long deleteRetentionMs, long commonOffset) {
        this.passMs = passMs;
        this.nextMs = passMs + Math.min(deleteRetentionMs, NEVER - passMs);
        this.commonOffset = commonOffset;
    }

    /** The horizon for a batch that has none. */
    long nextMs() {
        return nextMs;
    }

    boolean hasPassed(RecordBatch batch) {
        return batch.hasDeleteHorizon() && batch.baseTimestamp() <= passMs && batch.lastOffset() < commonOffset;
    }

    /** Notes a batch that keeps a tombstone, or a marker whose transaction is gone. */
    void onKept(RecordBatch batch) {
        long horizonMs = batch.hasDeleteHorizon() ? batch.baseTimestamp() : nextMs;
        if (batch.lastOffset() < commonOffset) {
            commonMs = Math.min(commonMs, horizonMs);
        } else {
            awaitedMs = Math.min(awaitedMs, horizonMs);
            awaitedOffset = Math.min(awaitedOffset, batch.lastOffset());
        }
    }

    boolean isAnyDue(long nowMs, long commonOffsetNow) {
        return commonMs <= nowMs || (awaitedMs <= nowMs && awaitedOffset < commonOffsetNow);
    }
}
