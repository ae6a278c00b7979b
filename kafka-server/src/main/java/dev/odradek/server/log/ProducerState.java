package dev.odradek.server.log;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a partition remembers of one idempotent producer. */
final class ProducerState {
    static final long NO_TRANSACTION = -1;

    record Batch(int lastSequence, long lastOffset, int offsetDelta, long timestamp) {
        /** Stands in a snapshot for a producer that has only a transaction marker in its epoch. */
        static final Batch NONE = new Batch(-1, -1, 0, RecordBatch.NO_TIMESTAMP);
    }

    private final LatestBatches batches = new LatestBatches();
    private int epoch;
    private long lastSeenMs;

    private int coordinatorEpoch;
    private long transactionStartOffset;

    /** Not kept in a snapshot, since it only matters to writes that were under way when the marker came. */
    private long lastMarkerOffset = -1;

    ProducerState(int epoch) {
        this(epoch, -1, NO_TRANSACTION, 0);
    }

    ProducerState(int epoch, int coordinatorEpoch, long transactionStartOffset, long lastSeenMs) {
        this.epoch = epoch;
        this.coordinatorEpoch = coordinatorEpoch;
        this.transactionStartOffset = transactionStartOffset;
        this.lastSeenMs = lastSeenMs;
    }

    int epoch() {
        return epoch;
    }

    int coordinatorEpoch() {
        return coordinatorEpoch;
    }

    void forgetTransaction() {
        transactionStartOffset = NO_TRANSACTION;
    }

    long transactionStartOffset() {
        return transactionStartOffset;
    }

    long lastSeenMs() {
        return lastSeenMs;
    }

    /** Oldest first, and never empty. */
    List<Batch> batches() {
        return batches.isEmpty() ? List.of(Batch.NONE) : batches.oldestFirst();
    }

    Batch newest() {
        return batches.isEmpty() ? Batch.NONE : batches.newest();
    }

    boolean isIdleSince(long cutoffMs) {
        return lastSeenMs <= cutoffMs && transactionStartOffset == NO_TRANSACTION;
    }

    ProducerSummary summary(long id) {
        long timestamp = newest().timestamp() < 0 ? lastSeenMs : newest().timestamp();
        return new ProducerSummary(
                id,
                epoch,
                newest().lastSequence(),
                timestamp,
                coordinatorEpoch,
                transactionStartOffset,
                lastMarkerOffset);
    }

    /** Refuses a batch or a marker from a producer or a coordinator that has been replaced. */
    void checkEpochs(RecordBatch batch) {
        if (batch.producerEpoch() < epoch) {
            throw new RefusedException(
                    ErrorCode.INVALID_PRODUCER_EPOCH,
                    "Producer " + batch.producerId() + " sent epoch " + batch.producerEpoch() + " after epoch "
                            + epoch);
        }
        Marker marker = batch.isControl() ? Marker.of(batch) : null;
        if (marker != null && marker.coordinatorEpoch() < coordinatorEpoch) {
            throw new RefusedException(ErrorCode.TRANSACTION_COORDINATOR_FENCED);
        }
    }

    /** Returns the original if the batch is a retry, and null if it is the next one. Refuses anything else. */
    @Nullable
    Batch checkSequence(RecordBatch batch) {
        if (transactionStartOffset != NO_TRANSACTION && !batch.isTransactional()) {
            throw new RefusedException(
                    ErrorCode.INVALID_TXN_STATE,
                    "Producer " + batch.producerId() + " wrote outside its open transaction");
        }
        boolean sameEpoch = batch.producerEpoch() == epoch;
        int expected = sameEpoch ? RecordBatch.sequenceAfter(newest().lastSequence(), 1) : 0;
        if (batch.baseSequence() == expected) {
            return null;
        }
        // Sequences wrap, so a batch that skips ahead can have the numbers of one from long ago.
        boolean behind = RecordBatch.sequenceAfter(expected, -batch.baseSequence()) <= Integer.MAX_VALUE / 2;
        Batch original = sameEpoch && behind ? batches.newestWith(batch.lastSequence(), batch.lastOffsetDelta()) : null;
        if (original != null) {
            return original;
        }
        throw new RefusedException(
                ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
                "Producer " + batch.producerId() + " sent sequence " + batch.baseSequence() + " in epoch "
                        + batch.producerEpoch() + ", where " + expected + " was next");
    }

    void onAppended(RecordBatch batch, @Nullable Marker marker, long nowMs) {
        if (batch.producerEpoch() != epoch) {
            epoch = batch.producerEpoch();
            batches.clear();
        }
        lastSeenMs = nowMs;
        if (batch.isControl()) {
            transactionStartOffset = NO_TRANSACTION;
            lastMarkerOffset = batch.baseOffset();
            coordinatorEpoch = marker == null ? coordinatorEpoch : marker.coordinatorEpoch();
            return;
        }
        // A batch that compaction has emptied has nothing to hide, and may have outlived its marker.
        if (batch.isTransactional() && batch.recordCount() > 0 && transactionStartOffset == NO_TRANSACTION) {
            transactionStartOffset = batch.baseOffset();
        }
        if (batch.baseSequence() >= 0) {
            batches.add(
                    new Batch(batch.lastSequence(), batch.lastOffset(), batch.lastOffsetDelta(), batch.maxTimestamp()),
                    batch.leaderEpoch(),
                    nowMs);
        }
    }

    /** Adds a snapshot's batches, oldest first. */
    void remember(Batch batch) {
        if (batch.lastOffset() >= 0) {
            batches.add(batch, LatestBatches.UNKNOWN_LEADER_EPOCH, lastSeenMs);
        }
    }
}
