package dev.odradek.server.log;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads one partition at start, in two steps, so that a broker can refuse to start before it has changed anything. */
final class LogRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(LogRecovery.class);

    /**
     * What a log directory remembers of a partition.
     *
     * @param recoveryPoint the synced offset, or Long.MAX_VALUE after a clean stop
     */
    record Checkpointed(long recoveryPoint, long syncedOffset, long startOffset, long highWatermark) {}

    private final TopicPartition id;
    private final LogDirectory directory;
    private final Path path;
    private final Uuid topicId;
    private final PartitionListing listing;
    private final Checkpointed checkpointed;
    private final Holes writtenHoles;

    /** Apache Kafka removes the mark, and may have outdated all else that we had noted about the log. */
    private final boolean lastRunWasOurs;

    private SegmentRecovery checked;

    /** The first step, which only reads. */
    LogRecovery(TopicPartition id, LogDirectory directory) throws IOException {
        this.id = id;
        this.directory = directory;
        path = directory.pathOf(id);
        checkpointed = directory.checkpointed(id);
        topicId = TopicIdFile.read(path);
        listing = new PartitionListing(path, directory.openFiles());
        writtenHoles = Holes.read(listing, path);
        lastRunWasOurs = listing.gaplessFrom() != GaplessMark.MISSING;
        checked = check(listing);
    }

    private SegmentRecovery check(PartitionListing files) throws IOException {
        return new SegmentRecovery(
                directory, files, checkpointed.recoveryPoint(), lastRunWasOurs ? writtenHoles : Holes.NONE);
    }

    LogDirectory directory() {
        return directory;
    }

    /** The second step. */
    PartitionLog recover() throws IOException {
        if (listing.tidy()) {
            checked = check(new PartitionListing(path, directory.openFiles()));
        }
        try {
            return load();
        } catch (RefusedException damaged) {
            LOG.warn("Checking all of {}, because {}", path, damaged.getMessage());
            checked.trustNothing();
            return load();
        }
    }

    private PartitionLog load() throws IOException {
        checked.repair();
        List<Segment> segments = checked.segments();
        long unsyncedOffset = checked.unsyncedOffset();
        if (segments.isEmpty() || segments.get(segments.size() - 1).nextOffset() < checkpointed.startOffset()) {
            checked.discardFrom(0);
            segments.add(Segment.create(
                    path,
                    checkpointed.startOffset(),
                    directory.openFiles(),
                    directory.chores().nowMs()));
        }
        Segments loaded = new Segments(segments);
        loaded.active().recallAge();

        long endOffset = loaded.active().nextOffset();

        if (checkpointed.recoveryPoint() != Long.MAX_VALUE) {
            // An abort can outlive its marker, and would hide the records that take those offsets next.
            AbortIndex.cut(loaded.active().abortsFile(), endOffset);
        }
        LeaderEpochs writtenEpochs = LeaderEpochs.read(listing, path);
        SnapshotFiles snapshots = new SnapshotFiles(path, listing.offsetsOf(FileKind.SNAPSHOT));
        Producers producers = snapshots.restore(endOffset);
        boolean hasSnapshot = producers.settledOffset() == endOffset;
        if (unsyncedOffset < producers.settledOffset()) {
            // That snapshot has survived, but the aborts before it may not have.
            Transactions.recover(loaded, snapshots.latestUpTo(unsyncedOffset));
        }
        LogContents contents = new LogContents(
                path,
                directory.openFiles(),
                loaded,
                recoverEpochs(loaded, writtenEpochs),
                Transactions.recover(loaded, producers));
        contents.advanceStartOffset(checkpointed.startOffset());
        contents.setHighWatermark(checkpointed.highWatermark());

        long recoveryPoint = Math.min(unsyncedOffset, endOffset);
        LogFiles files = new LogFiles(contents, snapshots, directory.chores(), recoveryPoint, writtenEpochs);
        PartitionLog log = new PartitionLog(id, topicId, directory, contents, files);
        adoptHoles(log);
        if (!lastRunWasOurs) {
            directory.chores().unlessFull(() -> GaplessMark.write(path, checked.endOfLastGap()));
        }
        segments.forEach(segment -> segment.file().closeIfUnpinned());
        directory.add(log);
        log.setDoubt(directory.doubtAtStart(id, endOffset, lastRunWasOurs));
        if (unsyncedOffset != Long.MAX_VALUE || !hasSnapshot || !files.isSynced()) {
            log.onChanged(directory.chores().nowMs());
        }
        return log;
    }

    /** Writes the holes down before any checkpoint that gave them away is replaced. */
    private void adoptHoles(PartitionLog log) throws IOException {
        long endOffset = log.endOffset();
        Holes found = checked.holes().overlapping(log.startOffset(), Long.MAX_VALUE);
        Holes inside = found.overlapping(0, endOffset).leftIn(log.contents().segments());
        long syncedEnd =
                found.isEmpty() ? 0 : found.all().get(found.all().size() - 1).to();
        // After Apache Kafka's crash the checkpoint may date from before a truncation.
        boolean believed = checkpointed.recoveryPoint() == Long.MAX_VALUE || lastRunWasOurs;
        if (believed && checkpointed.syncedOffset() > endOffset) {
            syncedEnd = Math.max(syncedEnd, checkpointed.syncedOffset());
            directory.onDamageFound();
            LOG.error("{} ends short: it has lost {}, which were synced", path, new Hole(endOffset, syncedEnd));
        }
        Hole tail = new Hole(endOffset, syncedEnd);
        if (!inside.plus(tail).equals(writtenHoles)) {
            directory.chores().unlessFull(() -> inside.plus(tail).write(path));
        }
        log.damage().adopt(inside.overlapping(0, endOffset), syncedEnd > endOffset ? tail : null);
    }

    /** The checkpoint is only known to be complete for what was synced; the batches say the rest. */
    private LeaderEpochs recoverEpochs(Segments loaded, LeaderEpochs written) throws IOException {
        long unsyncedOffset = checked.unsyncedOffset();
        LeaderEpochs trusted =
                written.below(Math.min(unsyncedOffset, loaded.active().nextOffset()));
        LeaderEpochs[] epochs = {trusted};
        loaded.replay(
                trusted.latest() < 0 ? loaded.endOfOldSegments() : unsyncedOffset,
                (batch, segment) -> epochs[0] = epochs[0].after(batch, 0));
        return epochs[0].from(loaded.first().baseOffset());
    }
}
