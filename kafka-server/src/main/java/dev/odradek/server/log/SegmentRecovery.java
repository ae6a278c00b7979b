package dev.odradek.server.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a partition's segments at start. What is wrong in the part that was never synced is a torn tail, and is cut.
 * What is wrong before it is damage, and becomes holes.
 */
final class SegmentRecovery {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentRecovery.class);
    private static final int SLOW_SEGMENT_BYTES = 64 << 20;

    /** No segment holds so many records. A follower leaves a wider gap when the offsets fit no segment's index. */
    private static final long MAX_LOST_OFFSETS = 1 << 30;

    private final LogDirectory directory;
    private final PartitionListing listing;
    private final long recoveryPoint;
    private final long gaplessFrom;
    private final List<Segment> segments;

    /** Those that may not have been synced, or whose indexes do not fit them. */
    private final Set<Segment> suspects = new HashSet<>();

    private Holes holes;
    private boolean trustsNothing;

    /** From here on the log may differ from what was synced. */
    private long unsyncedOffset = Long.MAX_VALUE;

    /** It only reads. After a clean stop the recovery point is Long.MAX_VALUE. */
    SegmentRecovery(LogDirectory directory, PartitionListing listing, long recoveryPoint, Holes known)
            throws IOException {
        this.directory = directory;
        this.listing = listing;
        this.recoveryPoint = recoveryPoint;
        this.gaplessFrom = listing.gaplessFrom();
        this.segments = listing.segments();
        this.holes = known;
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            try {
                boolean trusted = upperOffset(i) <= recoveryPoint || segment.size() == 0;
                if (!trusted || hasHoles(i) || !segment.load() || segment.nextOffset() > upperOffset(i)) {
                    suspects.add(segment);
                }
            } finally {
                segment.file().closeIfUnpinned();
            }
        }
    }

    /** Those that are left. The caller may add one. */
    List<Segment> segments() {
        return segments;
    }

    Holes holes() {
        return holes;
    }

    long unsyncedOffset() {
        return unsyncedOffset;
    }

    /** Makes the next {@link #repair} read every byte. */
    void trustNothing() {
        trustsNothing = true;
        suspects.addAll(segments);
    }

    void repair() throws IOException {
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            try {
                if (segment.size() == 0) {
                    // Apache Kafka pads the indexes of an active segment with zeros.
                    segment.index().clear();
                } else if (suspects.contains(segment)) {
                    rebuild(i);
                }
            } finally {
                segment.file().closeIfUnpinned();
            }
            judgeGapAfter(i);
        }
    }

    /** The offset from which the segments join without gaps. */
    long endOfLastGap() {
        return IntStream.range(0, segments.size() - 1)
                .filter(i -> segments.get(i).nextOffset() < upperOffset(i))
                .mapToLong(this::upperOffset)
                .max()
                .orElse(0);
    }

    void discardFrom(int number) throws IOException {
        while (segments.size() > number) {
            directory.chores().deleteLater(segments.remove(segments.size() - 1).setAside(), 0);
        }
    }

    /** What follows a torn place may be the only copy. */
    private void keepAsideFrom(int number) throws IOException {
        for (Segment segment : segments.subList(number, segments.size())) {
            if (segment.size() > 0) {
                LOG.warn(
                        "{} no longer joins the log, and is kept as {}",
                        segment.file().path(),
                        KeptFiles.keep(segment));
            }
        }
        discardFrom(number);
    }

    private void judgeGapAfter(int number) throws IOException {
        Segment segment = segments.get(number);
        Hole gap = new Hole(segment.nextOffset(), upperOffset(number));
        Hole known = holes.firstReaching(gap.to() - 1);
        if (gap.from() >= gap.to()
                || gap.to() - gap.from() > MAX_LOST_OFFSETS
                || (known != null && known.from() <= gap.from())
                || (gap.to() <= gaplessFrom && !listing.hasLostSegmentIn(gap))) {
            return;
        }
        if (gap.to() <= recoveryPoint) {
            String cause = "it is cut short, or the segment after it is missing";
            onDamaged(segment, List.of(new Flaw(segment.size(), segment.size(), gap, cause)));
        } else {
            // A loss of power mostly cuts a file between two batches, and may leave the next file.
            unsyncedOffset = Math.min(unsyncedOffset, gap.from());
            keepAsideFrom(number + 1);
        }
    }

    private void rebuild(int number) throws IOException {
        Segment segment = segments.get(number);
        if (segment.size() >= SLOW_SEGMENT_BYTES) {
            LOG.info("Recovering {}, which has {} MiB", segment.file().path(), segment.size() >> 20);
        }
        boolean syncedAndClosed = number < segments.size() - 1 && upperOffset(number) <= recoveryPoint;
        long checkedFrom = recoveryPoint;
        int intactBytes = !syncedAndClosed && isPartlySynced(segment) && !trustsNothing && !hasHoles(number)
                ? segment.rebuildFrom(checkedFrom, directory.policies().ofPlainTopic())
                : -1;
        if (intactBytes < 0) {
            checkedFrom = segment.baseOffset();
            intactBytes = segment.rebuild(directory.policies().ofPlainTopic());
        }
        if (intactBytes < segment.size() || segment.nextOffset() > upperOffset(number)) {
            sortOutFlaws(number);
        } else if (syncedAndClosed && !trustsNothing) {
            LOG.warn(
                    "Rebuilt the missing or damaged indexes of {}",
                    segment.file().path());
        }
        segment.index().seal();
        directory.chores().unlessFull(segment.index()::write);
        if (segment.file().hasFlaws()) {
            // The epochs and aborts of a hole are known only from the files that were synced with it.
            checkedFrom = Math.max(checkedFrom, Math.min(recoveryPoint, segment.nextOffset()));
        }
        if (syncedAndClosed || segment.file().hasFlaws()) {
            segment.sync();
        }
        if (!syncedAndClosed) {
            unsyncedOffset = Math.min(unsyncedOffset, checkedFrom);
        }
    }

    private void sortOutFlaws(int number) throws IOException {
        Segment segment = segments.get(number);
        List<Flaw> flaws = new SegmentCheck(segment, upperOffset(number), Integer.MAX_VALUE).findFlaws();
        List<Flaw> damage =
                flaws.stream().takeWhile(flaw -> isDamage(flaw, number)).toList();
        if (damage.size() < flaws.size()) {
            cutAt(segment, flaws.get(damage.size()));
            keepAsideFrom(number + 1);
        }
        if (!damage.isEmpty()) {
            segment.file().addFlaws(damage);
            onDamaged(segment, damage);
        }
        segment.rebuild(directory.policies().ofPlainTopic());
    }

    private boolean isDamage(Flaw flaw, int number) {
        boolean endsLog = number == segments.size() - 1
                && flaw.endPosition() == segments.get(number).size();
        Hole hole = flaw.hole();
        return !endsLog
                && (hole.to() <= recoveryPoint
                        || !holes.overlapping(hole.from(), hole.to()).isEmpty());
    }

    private void cutAt(Segment segment, Flaw torn) throws IOException {
        Path file = segment.file().path();
        long offset = torn.hole().from();
        LOG.warn(
                "Cutting {} bytes off {}, from byte {} and offset {}: {}",
                segment.size() - torn.position(),
                file,
                torn.position(),
                offset,
                torn.cause());
        if (torn.endPosition() < segment.size() || offset < recoveryPoint) {
            directory.chores().unlessFull(() -> LOG.warn("{} is kept as {}", file, KeptFiles.keepCopy(segment)));
        }
        segment.cut(torn.position(), offset);
    }

    private void onDamaged(Segment segment, List<Flaw> flaws) throws IOException {
        for (Flaw flaw : flaws) {
            holes = holes.plus(flaw.hole());
        }
        Damage.report(segment, flaws, directory);
    }

    private boolean hasHoles(int number) {
        return !holes.overlapping(segments.get(number).baseOffset(), upperOffset(number))
                .isEmpty();
    }

    private long upperOffset(int number) {
        return number == segments.size() - 1
                ? Long.MAX_VALUE
                : segments.get(number + 1).baseOffset();
    }

    private boolean isPartlySynced(Segment segment) {
        return recoveryPoint > segment.baseOffset() && recoveryPoint != Long.MAX_VALUE;
    }
}
