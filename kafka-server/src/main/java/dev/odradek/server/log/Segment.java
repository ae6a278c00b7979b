package dev.odradek.server.log;

import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A .log file with its indexes. One thread at a time changes it; any may read the bytes below {@link #size}. */
final class Segment {
    private static final long UNKNOWN = -1;

    private final Path directory;
    private final long baseOffset;
    private final SegmentFile file;
    private final SegmentIndex index;

    /** The share of segment.jitter.ms by which this segment rolls early. */
    private final double jitterShare = ThreadLocalRandom.current().nextDouble();

    private final AtomicInteger truncations = new AtomicInteger();
    private volatile int size;
    private volatile long lastArrivalMs;
    private volatile long firstArrivalMs = UNKNOWN;

    private long firstTimestamp = RecordBatch.NO_TIMESTAMP;
    private long nextOffset;

    /** An empty segment, or a file that {@link #load} or {@link #rebuild} will then read. */
    Segment(Path directory, long baseOffset, OpenFiles openFiles, int size, long modifiedMs) {
        this.directory = directory;
        this.baseOffset = baseOffset;
        this.file = new SegmentFile(FileKind.LOG.in(directory, baseOffset), openFiles);
        this.index = new SegmentIndex(directory, baseOffset);
        this.size = size;
        this.lastArrivalMs = modifiedMs;
        this.nextOffset = baseOffset;
    }

    /** The empty indexes spare Apache Kafka and its tools a complaint. */
    static Segment create(Path directory, long baseOffset, OpenFiles openFiles, long nowMs) throws IOException {
        Files.write(FileKind.OFFSET_INDEX.in(directory, baseOffset), new byte[0]);
        Files.write(FileKind.TIME_INDEX.in(directory, baseOffset), new byte[0]);
        // Last, so that a failure leaves no segment behind.
        Files.createFile(FileKind.LOG.in(directory, baseOffset));
        return new Segment(directory, baseOffset, openFiles, 0, nowMs);
    }

    /** Retires this segment in favour of a complete copy of its files. Pinned readers carry on. */
    Segment handOverTo(Path copyDirectory, OpenFiles openFiles) {
        Segment copy = new Segment(copyDirectory, baseOffset, openFiles, size, lastArrivalMs);
        copy.firstArrivalMs = firstArrivalMs;
        copy.firstTimestamp = firstTimestamp;
        copy.nextOffset = nextOffset;
        copy.index.adoptCopyOf(index);
        copy.file.addFlaws(file.flaws());
        file.retire();
        index.retire();
        return copy;
    }

    /** Counted when they end, so bytes that were read between two equal counts are still the segment's. */
    int truncations() {
        return truncations.get();
    }

    long baseOffset() {
        return baseOffset;
    }

    long nextOffset() {
        return nextOffset;
    }

    int size() {
        return size;
    }

    long lastArrivalMs() {
        return lastArrivalMs;
    }

    /** Of a segment that is not empty. For a closed one that was loaded, the first call reads the file. */
    long firstArrivalMs() throws IOException {
        if (firstArrivalMs == UNKNOWN) {
            recallAge();
        }
        return firstArrivalMs;
    }

    /** Makes a compacted segment as old as those that it replaces. */
    void inheritAge(List<Segment> sources) {
        lastArrivalMs = sources.stream().mapToLong(Segment::lastArrivalMs).max().orElseThrow();
        firstArrivalMs = UNKNOWN;
    }

    SegmentFile file() {
        return file;
    }

    Path abortsFile() {
        return FileKind.TRANSACTION_INDEX.in(directory, baseOffset);
    }

    SegmentIndex index() {
        return index;
    }

    /** What retention counts from. Arrival caps it, so a record from the future cannot keep a segment for ever. */
    long newestRecordMs() {
        return index.maxTimestamp() < 0 ? lastArrivalMs : Math.min(index.maxTimestamp(), lastArrivalMs);
    }

    /** Whether a batch belongs here, after {@code unwrittenBytes} of others, or in a new segment. */
    boolean takes(RecordBatch batch, int unwrittenBytes, LogPolicy policy, long nowMs) {
        if (batch.lastOffset() - baseOffset > Integer.MAX_VALUE) {
            return false;
        }
        long bytesBefore = (long) size + unwrittenBytes;
        if (bytesBefore > 0 && bytesBefore + batch.stored().sizeInBytes() > policy.segmentBytes()) {
            return false;
        }
        return size == 0 || !(isOld(batch, policy, nowMs) || index.isFull(policy));
    }

    private boolean isOld(RecordBatch batch, LogPolicy policy, long nowMs) {
        long maxAgeMs =
                policy.segmentMs() - (long) (jitterShare * Math.min(policy.segmentJitterMs(), policy.segmentMs()));
        return nowMs - firstArrivalMs > maxAgeMs
                || (firstTimestamp >= 0 && batch.maxTimestamp() - firstTimestamp > maxAgeMs);
    }

    /** Writes bytes at the end. They become part of the segment when {@link #admit} is called for each batch. */
    void write(ByteBuf bytes, int start, int length) throws IOException {
        FileChannel channel = file.pin();
        try {
            Disk.append(channel, bytes.nioBuffer(start, length), size);
        } finally {
            file.unpin();
        }
    }

    /** Fills the buffer; false if the file ends first. */
    boolean read(ByteBuffer into, int position) throws IOException {
        FileChannel channel = file.pin();
        try {
            return Disk.readFully(channel, into, position);
        } finally {
            file.unpin();
        }
    }

    void admit(RecordBatch batch, LogPolicy policy, long nowMs) {
        int position = size;
        if (position == 0) {
            firstArrivalMs = nowMs;
            firstTimestamp = batch.maxTimestamp();
        }
        index.onBatch(batch, position, policy);
        nextOffset = batch.nextOffset();
        lastArrivalMs = nowMs;
        size = position + batch.stored().sizeInBytes();
    }

    BatchScanner scan(int windowBytes) throws IOException {
        return new BatchScanner(file, size, windowBytes);
    }

    /** Moves a scanner to the first batch that reaches {@code offset}, and returns that batch. */
    @Nullable
    RecordBatch find(BatchScanner scanner, long offset) throws IOException {
        RecordBatch batch = jump(scanner, 0, offset, Integer.MAX_VALUE);
        while (batch != null && batch.lastOffset() < offset) {
            batch = scanner.next();
        }
        return batch;
    }

    /**
     * Moves a scanner as far towards an offset and a position as the index knows the way, but not back before {@code
     * from}. An entry that points at no fitting batch is ignored, so a damaged index costs time and not data.
     */
    @Nullable
    RecordBatch jump(BatchScanner scanner, int from, long offset, long maxPosition) throws IOException {
        int position = offset <= baseOffset ? 0 : index.positionBefore(offset, maxPosition);
        if (position > from) {
            scanner.seek(position);
            RecordBatch batch = scanner.nextIfIntact();
            if (batch != null && batch.baseOffset() >= baseOffset && batch.baseOffset() <= offset) {
                return batch;
            }
        }
        scanner.seek(from);
        return scanner.next();
    }

    /** Trusts the indexes and reads only the batches after their last entry. False if the files disagree. */
    boolean load() throws IOException {
        return size == 0 || (index.load() && readTail() && index.isSealed());
    }

    /** Checks every batch and indexes it anew. Returns how many bytes are intact; the file is left as it is. */
    int rebuild(LogPolicy policy) throws IOException {
        index.clear();
        return checkUnindexed(policy);
    }

    /** As {@link #rebuild}, but trusts what lies before {@code syncedOffset}. -1 if the files do not bear that out. */
    int rebuildFrom(long syncedOffset, LogPolicy policy) throws IOException {
        int intactBytes = index.resumeBelow(syncedOffset) ? checkUnindexed(policy) : -1;
        return nextOffset >= syncedOffset ? intactBytes : -1;
    }

    private int checkUnindexed(LogPolicy policy) throws IOException {
        nextOffset = baseOffset;
        try (BatchScanner scanner = scan(BatchScanner.LONG_WINDOW_BYTES)) {
            scanner.seek(index.indexedPosition());
            while (scanner.nextIfIntact() != null) {
                RecordBatch batch = scanner.whole();
                if (!follows(batch) || !batch.hasValidCrc() || !Marker.isReadableIn(batch)) {
                    break;
                }
                index.onBatch(batch, scanner.position(), policy);
                nextOffset = batch.nextOffset();
            }
            return scanner.position();
        }
    }

    /** The time of arrival is not stored, so the age of a loaded segment counts from its first timestamp. */
    void recallAge() throws IOException {
        if (size > 0) {
            try (BatchScanner scanner = scan(RecordBatch.HEADER_BYTES)) {
                RecordBatch first = scanner.nextIfIntact();
                firstTimestamp = first == null ? RecordBatch.NO_TIMESTAMP : first.maxTimestamp();
            }
            firstArrivalMs = firstTimestamp < 0 ? lastArrivalMs : Math.min(firstTimestamp, lastArrivalMs);
        }
    }

    /** Removes every batch that reaches {@code offset}. */
    void truncateTo(long offset, LogPolicy policy) throws IOException {
        try (BatchScanner scanner = scan(BatchScanner.SHORT_WINDOW_BYTES)) {
            RecordBatch firstRemoved = find(scanner, offset);
            int newSize = file.soundEndBy(scanner.position());
            if (newSize < size) {
                long from = firstRemoved == null ? offset : Math.min(offset, firstRemoved.baseOffset());
                index.truncateTo(from);
                cut(newSize, from);
            }
        } finally {
            truncations.incrementAndGet();
        }
        if (!readTail()) {
            rebuild(policy);
        }
        recallAge();
    }

    /** Shortens the file to the batches below {@code offset}, which take {@code newSize} bytes. */
    void cut(int newSize, long offset) throws IOException {
        AbortIndex.cut(abortsFile(), offset);
        FileChannel channel = file.pin();
        try {
            size = newSize;
            channel.truncate(newSize);
            file.forgetFlawsFrom(newSize);
        } finally {
            file.unpin();
        }
    }

    /** Syncs the files as they are; the indexes must have been written. */
    void sync() throws IOException {
        Disk.sync(files());
    }

    List<Path> files() {
        List<Path> files = new ArrayList<>(List.of(
                file.path(),
                FileKind.OFFSET_INDEX.in(directory, baseOffset),
                FileKind.TIME_INDEX.in(directory, baseOffset)));
        if (Files.exists(abortsFile())) {
            files.add(abortsFile());
        }
        return files;
    }

    /** Renames the files out of the log and returns their new paths. Pinned readers carry on. */
    List<Path> setAside() throws IOException {
        return setAside(Disk::rename);
    }

    List<Path> setAside(Disk.Renamer renamer) throws IOException {
        file.retire();
        index.retire();
        List<Path> aside = new ArrayList<>();
        for (FileKind kind : FileKind.values()) {
            Path path = kind.in(directory, baseOffset);
            if (kind != FileKind.SNAPSHOT && Files.exists(path)) {
                Path deleted = Disk.withEnding(path, FileKind.DELETED);
                renamer.rename(path, deleted);
                aside.add(deleted);
            }
        }
        return aside;
    }

    private boolean readTail() throws IOException {
        long greatestIndexed = index.resume();
        nextOffset = baseOffset;
        try (BatchScanner scanner = scan(BatchScanner.SHORT_WINDOW_BYTES)) {
            scanner.seek(index.indexedPosition());
            for (RecordBatch batch = scanner.nextIfIntact();
                    batch != null && follows(batch);
                    batch = scanner.nextIfIntact()) {
                index.observe(batch);
                nextOffset = batch.nextOffset();
            }
            return scanner.position() == size && greatestIndexed < nextOffset;
        }
    }

    /** The CRC does not cover the offset. Gaps are what compaction leaves. */
    private boolean follows(RecordBatch batch) {
        return batch.baseOffset() >= nextOffset
                && batch.lastOffset() >= batch.baseOffset()
                && batch.lastOffset() - baseOffset <= Integer.MAX_VALUE;
    }
}
