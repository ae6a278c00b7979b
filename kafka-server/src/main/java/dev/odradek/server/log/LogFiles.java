package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * All that one log does on disk besides appending and reading: indexes, snapshots, the epoch checkpoint, syncing and
 * removing. Its lock is taken before that of the {@link LogContents}, and never by an append or a read.
 */
final class LogFiles {
    /** The active segment's index entries go to their files once they take this much memory. */
    private static final int MAX_PENDING_INDEX_BYTES = 8 << 10;

    private final LogContents log;
    private SnapshotFiles snapshots;
    private volatile Chores chores;

    /** All before it is synced, with its indexes and epochs, and needs no recovery. It may lie inside a segment. */
    private volatile long recoveryPoint;

    /** The segments before this offset have complete index files. */
    private long indexedOffset;

    private LeaderEpochs writtenEpochs;
    private volatile int truncations;

    /** Compaction has left no key twice below it. Too low a value costs time; too high a one could revive a key. */
    private volatile long cleanedOffset;

    /** How much of the active segment lies before the recovery point, if that is inside it. */
    private volatile int syncedActiveBytes;

    LogFiles(LogContents log, SnapshotFiles snapshots, Chores chores, long recoveryPoint, LeaderEpochs writtenEpochs) {
        this.log = log;
        this.snapshots = snapshots;
        this.chores = chores;
        this.recoveryPoint = recoveryPoint;
        this.indexedOffset = recoveryPoint;
        this.writtenEpochs = writtenEpochs;
        this.syncedActiveBytes =
                recoveryPoint == log.endOffset() ? log.segments().active().size() : 0;
    }

    long recoveryPoint() {
        return recoveryPoint;
    }

    Chores chores() {
        return chores;
    }

    /** A relocation and the discovery of damage count too, since they also void all work on the segments. */
    int truncations() {
        return truncations;
    }

    synchronized void voidWorkOnSegments() {
        truncations++;
    }

    long cleanedOffset() {
        return cleanedOffset;
    }

    synchronized void setCleanedOffset(long offset) {
        cleanedOffset = Math.min(offset, log.segments().active().baseOffset());
    }

    /** Replaying compacted segments onto an older snapshot could miss a marker, so one must follow them. */
    synchronized void prepareToCompact(List<Segment> closed) throws IOException {
        log.requireOpen();
        Segments segments = log.segments();
        int next = segments.all().indexOf(closed.get(closed.size() - 1)) + 1;
        if (next == 0 || next == segments.all().size()) {
            throw new SegmentGoneException();
        }
        long offset = segments.all().get(next).baseOffset();
        writeSnapshots();
        if (!snapshots.has(offset)) {
            snapshots.write(snapshotAfter(segments.all().subList(0, next), offset));
            snapshots.syncFrom(offset);
        }
        GaplessMark.move(log.path(), before -> Math.max(before, offset));
    }

    /** The producers as they were where a segment begins. Its aborts are in their file afterwards. */
    synchronized Producers producersBefore(Segment segment) throws IOException {
        writeSnapshots();
        List<Segment> before = log.segments().all().subList(0, log.segments().numberOf(segment.baseOffset()));
        Producers producers = snapshots.latestUpTo(segment.baseOffset());
        return before.isEmpty() ? producers : new Segments(before).replayOnto(producers);
    }

    synchronized void onCleaned(CleaningPlan plan, long offset) throws IOException {
        if (!plan.isOutdated()) {
            setCleanedOffset(offset);
            snapshots.prune(log.segments().all());
        }
    }

    /** Writes what rolls and appends have left in memory, without syncing. */
    synchronized void writeBacklog(boolean everything) throws IOException {
        if (log.isClosed()) {
            return;
        }
        Segments segments = log.segments();
        for (Segment segment : segments.from(indexedOffset)) {
            int pendingBytes = segment.index().pendingBytes();
            if (segment != segments.active() || pendingBytes > (everything ? 0 : MAX_PENDING_INDEX_BYTES)) {
                segment.index().write();
            }
        }
        indexedOffset = segments.active().baseOffset();
        writeSnapshots();
    }

    /** Leaves nothing in memory that a start would want. The caller holds off the appends. */
    synchronized void writeEverything() throws IOException {
        log.seal(log.endOffset());
        writeBacklog(true);
        writeEpochs();
    }

    synchronized void relocateTo(Path copy, Chores choresThere) {
        truncations++;
        chores = choresThere;
        snapshots = snapshots.in(copy);
        log.relocateTo(copy);
    }

    /** Whether {@link #sync} has nothing to do. */
    synchronized boolean isSynced() {
        return log.isClosed() || (recoveryPoint >= log.segments().active().baseOffset() && !epochsChanged());
    }

    int unsyncedActiveBytes() {
        Segment active = log.segments().active();
        return active.size() - (recoveryPoint > active.baseOffset() ? syncedActiveBytes : 0);
    }

    /** Makes the closed segments and the epochs durable, and if asked the active one. The long syncs hold no lock. */
    void sync(boolean withActive) throws IOException {
        Segments segments;
        long offset;
        int activeBytes;
        int truncationsBefore;
        synchronized (this) {
            if (withActive ? log.isClosed() : isSynced()) {
                return;
            }
            synchronized (log) {
                segments = log.segments();
                offset = withActive ? log.endOffset() : segments.active().baseOffset();
                activeBytes = withActive ? segments.active().size() : 0;
                if (withActive) {
                    // With a snapshot here, a recovery need not replay the segment from its start.
                    log.seal(offset);
                }
            }
            truncationsBefore = truncations;
            writeBacklog(withActive);
            writeEpochs();
            snapshots.syncFrom(recoveryPoint + 1);
        }
        List<Segment> unsynced = segments.from(recoveryPoint);
        for (Segment segment : unsynced.subList(0, unsynced.size() - (withActive ? 0 : 1))) {
            segment.sync();
        }
        Disk.sync(log.path());
        chores.requireNoFailure();
        synchronized (this) {
            if (truncations == truncationsBefore && offset > recoveryPoint) {
                syncedActiveBytes = activeBytes;
                recoveryPoint = offset;
            }
        }
    }

    /** Returns whether any segment went. */
    synchronized boolean applyRetention(LogPolicy policy, long nowMs) throws IOException {
        List<Segment> expired = log.isClosed() ? List.of() : log.removeExpired(policy, nowMs);
        if (expired.isEmpty()) {
            return false;
        }
        Segments kept = log.segments();
        long keptOffset = kept.first().baseOffset();
        if (!snapshots.has(keptOffset)
                && log.unwrittenSnapshots().stream().noneMatch(it -> it.offset() == keptOffset)) {
            log.oweSnapshot(snapshotAfter(expired, keptOffset));
        }
        // On a full disk the deletion goes first, and makes room for the snapshot, which waits in memory.
        chores.unlessFull(() -> saveProducers(kept));
        for (Segment segment : expired) {
            chores.deleteLater(segment.setAside(), policy.deleteDelayMs());
        }
        snapshots.prune(kept.all());
        return true;
    }

    private void saveProducers(Segments kept) throws IOException {
        writeSnapshots();
        if (kept.all().size() == 1) {
            // This segment's name and snapshot are about to be the only trace of the offsets and the producers.
            snapshots.syncFrom(kept.first().baseOffset());
            Disk.sync(log.path());
        }
    }

    synchronized void truncateTo(long offset, LogPolicy policy, long nowMs) throws IOException {
        log.requireOpen();
        if (offset < log.segments().first().baseOffset()) {
            restartAt(offset, policy, nowMs);
            return;
        }
        writeSnapshots();
        Segments segments = log.segments();
        int keptCount = segments.numberOf(offset) + 1;
        removeNewestFirst(segments.all().subList(keptCount, segments.all().size()), policy);
        log.truncate(new Segments(segments.all().subList(0, keptCount)), offset, policy, snapshots, cleanedOffset);
        writeSnapshots();
        // A tail that came back after a loss of power could win an election by its length.
        log.segments().active().sync();
        afterTruncation();
    }

    synchronized void restartAt(long offset, LogPolicy policy, long nowMs) throws IOException {
        log.requireOpen();
        snapshots.deleteIf(any -> true);
        removeNewestFirst(log.segments().all(), policy);
        log.restart(offset, nowMs);
        recoveryPoint = offset;
        afterTruncation();
    }

    /** Under this lock no index file is renamed or written. */
    synchronized List<Abort> abortsOverlapping(long from, long to) throws IOException {
        log.requireOpen();
        return log.transactions().overlapping(log.segments(), from, to);
    }

    /** Returns once a removal of segments that is under way has finished. */
    synchronized void awaitChange() {
        log.requireOpen();
    }

    /** After {@link #close}. Once the result is committed, the directory is as a clean start expects it. */
    synchronized UnsyncedFolder completeForCleanStart() throws IOException {
        UnsyncedFolder folder = new UnsyncedFolder(log.path());
        log.seal(log.endOffset());
        writeSnapshots();
        for (Segment segment : log.segments().from(recoveryPoint)) {
            segment.index().write();
            folder.add(segment.files());
        }
        folder.add(snapshots.filesFrom(recoveryPoint));
        if (epochsChanged()) {
            epochsToWrite().writeTo(folder);
        }
        return folder;
    }

    /** Waits for work in progress, and writes nothing more. */
    synchronized void close() {
        log.close();
    }

    /** If a crash lost the snapshot of a roll, it is learnt from the records while they are there. */
    private ProducerSnapshot snapshotAfter(List<Segment> before, long offset) throws IOException {
        return ProducerSnapshot.of(new Segments(before).replayOnto(snapshots.latestUpTo(offset)), offset);
    }

    /** In this order a crash leaves a log without a hole. */
    private void removeNewestFirst(List<Segment> segments, LogPolicy policy) throws IOException {
        for (int i = segments.size() - 1; i >= 0; i--) {
            chores.deleteLater(segments.get(i).setAside(), policy.deleteDelayMs());
        }
    }

    /** Other records will take the freed offsets, so no file about the old ones may come back after a crash. */
    private synchronized void afterTruncation() throws IOException {
        truncations++;
        long activeOffset = log.segments().active().baseOffset();
        recoveryPoint = Math.min(recoveryPoint, activeOffset);
        indexedOffset = Math.min(indexedOffset, activeOffset);
        setCleanedOffset(cleanedOffset);
        GaplessMark.move(log.path(), before -> Math.min(before, activeOffset));
        writeEpochs();
        Disk.sync(log.path());
    }

    /** The aborts go first, since a start replays only what follows the latest snapshot. */
    private void writeSnapshots() throws IOException {
        List<ProducerSnapshot> unwritten = log.unwrittenSnapshots();
        log.transactions().writeAborts(log);
        for (ProducerSnapshot snapshot : unwritten) {
            snapshots.write(snapshot);
            log.onWritten(snapshot);
        }
        if (!unwritten.isEmpty()) {
            snapshots.prune(log.segments().all());
        }
    }

    /** An epoch without records is left out, so that an election costs an idle partition no write. */
    private LeaderEpochs epochsToWrite() {
        long endOffset = log.endOffset();
        return log.epochs().below(endOffset);
    }

    private boolean epochsChanged() {
        return !epochsToWrite().equals(writtenEpochs);
    }

    private void writeEpochs() throws IOException {
        LeaderEpochs epochs = epochsToWrite();
        if (!epochs.equals(writtenEpochs)) {
            epochs.write(log.path());
            writtenEpochs = epochs;
        }
    }
}
