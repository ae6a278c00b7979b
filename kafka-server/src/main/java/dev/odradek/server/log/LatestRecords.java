package dev.odradek.server.log;

import dev.odradek.record.Inflation;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import java.util.BitSet;

/**
 * Learns which records of a log's dirty part are the latest of their keys, for as far as its memory reaches.
 *
 * <p>Records are numbered from 0 through the batches that reach the dirty offset, so gaps between offsets cost nothing.
 * With a bit for each number, a second walk over the same batches needs no hashing, and can keep or drop many of them
 * by their headers.
 */
final class LatestRecords {
    /** Each of the two sets of bits gets one part in so many of the memory. */
    private static final int SHARES = 16;

    private final long dirtyOffset;
    private final KeyTable keys;
    private final int maxCount;
    private final BitSet latest;
    private final BitSet tombstones = new BitSet();
    private final int[] stagedNumbers = new int[KeyTable.STAGED_KEYS];
    private final long[] stagedOffsets = new long[KeyTable.STAGED_KEYS];
    private long endOffset;
    private int count;

    LatestRecords(long dirtyOffset, long endOffset, int maxBytes) {
        this.dirtyOffset = dirtyOffset;
        this.endOffset = endOffset;
        maxCount = Math.max(1, maxBytes / SHARES * Byte.SIZE);
        int expectedCount = (int) Math.min(endOffset - dirtyOffset, maxCount);
        keys = new KeyTable(expectedCount, maxBytes - 2 * (maxBytes / SHARES));
        latest = new BitSet(expectedCount);
    }

    long dirtyOffset() {
        return dirtyOffset;
    }

    /** Nothing is known of the records from here on. It falls, perhaps to inside a batch, when memory runs out. */
    long endOffset() {
        return endOffset;
    }

    /** Takes each batch that reaches the dirty offset, in order. False if it wants no more. */
    boolean add(RecordBatch batch, boolean aborted) {
        if (count >= maxCount) {
            endOffset = batch.baseOffset();
            return false;
        }
        int first = count;
        count += batch.recordCount();
        return aborted || batch.isControl() || Inflation.read(batch, records -> addRecords(records, first));
    }

    private boolean addRecords(RecordCursor records, int first) {
        int staged = 0;
        for (int number = first; records.next(); number++) {
            if (records.keySize() < 0 || records.offset() < dirtyOffset) {
                continue;
            }
            if (records.valueSize() < 0) {
                tombstones.set(number);
            }
            keys.stage(staged, records);
            stagedNumbers[staged] = number;
            stagedOffsets[staged] = records.offset();
            if (++staged == KeyTable.STAGED_KEYS) {
                if (!putStaged(staged)) {
                    return false;
                }
                staged = 0;
            }
        }
        return putStaged(staged);
    }

    private boolean putStaged(int staged) {
        keys.prefetch(staged);
        for (int place = 0; place < staged; place++) {
            int previous = keys.put(place, stagedNumbers[place]);
            if (previous == KeyTable.FULL) {
                endOffset = stagedOffsets[place];
                return false;
            }
            latest.set(stagedNumbers[place]);
            if (previous != KeyTable.ABSENT) {
                latest.clear(previous);
            }
        }
        return true;
    }

    boolean hasKeys() {
        return keys.size() > 0;
    }

    /** For a record that has a key and lies below the end offset. Its number counts only from the dirty offset on. */
    boolean isLatest(RecordCursor record, int number) {
        return record.offset() < dirtyOffset ? !keys.contains(record) : latest.get(number);
    }

    int countLatest(int first, int recordCount) {
        return latest.get(first, first + recordCount).cardinality();
    }

    boolean hasTombstone(int first, int recordCount) {
        return !tombstones.get(first, first + recordCount).isEmpty();
    }
}
