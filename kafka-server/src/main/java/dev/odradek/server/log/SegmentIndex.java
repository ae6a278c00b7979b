package dev.odradek.server.log;

import dev.odradek.record.RecordBatch;
import java.io.IOException;
import java.nio.file.Path;

/**
 * The two indexes of a segment, and its largest timestamp. The offset index maps a batch's last offset to its position.
 * The time index gets an entry at the same moments if the largest timestamp has grown: that timestamp, and the last
 * offset of the first batch to have it. Offsets on disk are relative to the segment's.
 */
final class SegmentIndex {
    private final long baseOffset;
    private final IndexFile offsets;
    private final IndexFile times;

    private volatile long maxTimestamp = RecordBatch.NO_TIMESTAMP;
    private long offsetOfMaxTimestamp;
    private long indexedTimestamp = RecordBatch.NO_TIMESTAMP;
    private int indexedPosition;

    SegmentIndex(Path directory, long baseOffset) {
        this.baseOffset = baseOffset;
        offsets = new IndexFile(FileKind.OFFSET_INDEX.in(directory, baseOffset), Integer.BYTES);
        times = new IndexFile(FileKind.TIME_INDEX.in(directory, baseOffset), Long.BYTES);
    }

    /** Adopts copies of the other's files, which must have been written. */
    void adoptCopyOf(SegmentIndex original) {
        offsets.adoptCopyOf(original.offsets);
        times.adoptCopyOf(original.times);
        maxTimestamp = original.maxTimestamp;
        offsetOfMaxTimestamp = original.offsetOfMaxTimestamp;
        indexedTimestamp = original.indexedTimestamp;
        indexedPosition = original.indexedPosition;
    }

    long maxTimestamp() {
        return maxTimestamp;
    }

    /** The time index keeps room for the entry that {@link #seal} adds. */
    boolean isFull(LogPolicy policy) {
        return offsets.sizeInBytes() + offsets.entryBytes() > policy.maxIndexBytes()
                || times.sizeInBytes() + 2 * times.entryBytes() > policy.maxIndexBytes();
    }

    void onBatch(RecordBatch batch, int position, LogPolicy policy) {
        observe(batch);
        if (position - indexedPosition > policy.indexIntervalBytes() && !isFull(policy)) {
            offsets.add(batch.lastOffset() - baseOffset, position);
            indexedPosition = position;
            seal();
        }
    }

    /** Takes note of a batch's timestamp alone. */
    void observe(RecordBatch batch) {
        if (batch.maxTimestamp() > maxTimestamp) {
            offsetOfMaxTimestamp = batch.lastOffset();
            maxTimestamp = batch.maxTimestamp();
        }
    }

    /** Whether the time index ends in the largest timestamp, which is where Kafka looks for it. */
    boolean isSealed() {
        return indexedTimestamp == maxTimestamp;
    }

    void seal() {
        if (!isSealed()) {
            times.add(maxTimestamp, (int) (offsetOfMaxTimestamp - baseOffset));
            indexedTimestamp = maxTimestamp;
        }
    }

    /** The last indexed position up to {@code maxPosition} before which every batch ends below {@code offset}. */
    int positionBefore(long offset, long maxPosition) throws IOException {
        IndexFile.Entry entry = offsets.lastWhere(e -> baseOffset + e.key() <= offset && e.value() <= maxPosition);
        return entry == null ? 0 : entry.value();
    }

    /** An offset up to which every record is older than {@code timestamp}, or the base offset. */
    long offsetBefore(long timestamp) throws IOException {
        IndexFile.Entry entry = times.lastWhere(e -> e.key() < timestamp);
        return entry == null ? baseOffset : baseOffset + entry.value();
    }

    /** The offset of the last indexed peak of the timestamps below {@code limitOffset}, or the base offset. */
    long lastPeakBelow(long limitOffset) throws IOException {
        IndexFile.Entry entry = times.lastWhere(e -> baseOffset + e.value() < limitOffset);
        return entry == null ? baseOffset : baseOffset + entry.value();
    }

    /** Adopts the files; false if they cannot be indexes. {@link #resume} must follow. */
    boolean load() throws IOException {
        return offsets.load() && times.load();
    }

    /**
     * Takes up the state that the last entries describe; the batches from {@link #indexedPosition} on must then be
     * observed. Returns the greatest offset that the entries name, or Long.MAX_VALUE if they are padding or nonsense.
     */
    long resume() throws IOException {
        IndexFile.Entry position = offsets.last();
        IndexFile.Entry time = times.last();
        indexedPosition = position == null ? 0 : position.value();
        indexedTimestamp = time == null ? RecordBatch.NO_TIMESTAMP : time.key();
        offsetOfMaxTimestamp = baseOffset + (time == null ? -1 : time.value());
        maxTimestamp = indexedTimestamp;
        if ((position != null && (position.key() < 0 || position.value() <= 0)) || (time != null && time.value() < 0)) {
            return Long.MAX_VALUE;
        }
        return Math.max(offsetOfMaxTimestamp, baseOffset + (position == null ? -1 : position.key()));
    }

    int indexedPosition() {
        return indexedPosition;
    }

    /** Drops the entries from {@code offset} on. {@link #resume} must follow. */
    void truncateTo(long offset) throws IOException {
        offsets.keepWhile(e -> baseOffset + e.key() < offset);
        times.keepWhile(e -> baseOffset + e.value() < offset);
    }

    /** After a crash, keeps the entries below {@code offset}, but not the zeros with which Apache Kafka pads them. */
    boolean resumeBelow(long offset) throws IOException {
        if (!load()) {
            return false;
        }
        offsets.keepWhile(e -> e.value() > 0 && baseOffset + e.key() < offset);
        times.keepWhile(e -> e.key() > 0 && baseOffset + e.value() < offset);
        return resume() < offset;
    }

    void clear() throws IOException {
        offsets.clear();
        times.clear();
        resume();
    }

    int pendingBytes() {
        return offsets.pendingBytes() + times.pendingBytes();
    }

    void write() throws IOException {
        write("");
    }

    /** The caller gives the files their plain names before the index is searched. */
    void write(String ending) throws IOException {
        offsets.write(ending);
        times.write(ending);
    }

    void retire() {
        offsets.retire();
        times.retire();
    }
}
