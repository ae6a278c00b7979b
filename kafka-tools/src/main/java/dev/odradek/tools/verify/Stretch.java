package dev.odradek.tools.verify;

import dev.odradek.record.RecordBatch;
import java.util.List;

/**
 * What one fetch showed of one replica: all that it holds from {@code fromOffset} to {@link #endOffset}.
 *
 * @param fromOffset later than was asked for if the replica has already deleted that
 */
record Stretch(int brokerId, long fromOffset, long highWatermark, List<RecordBatch> batches) {
    long endOffset() {
        return batches.isEmpty()
                ? fromOffset
                : Math.max(fromOffset, batches.get(batches.size() - 1).nextOffset());
    }

    /** Those that have an offset from {@code from} up to but excluding {@code end}. */
    List<RecordBatch> batchesWithin(long from, long end) {
        return batches.stream()
                .filter(batch -> batch.nextOffset() > from && batch.baseOffset() < end)
                .toList();
    }
}
