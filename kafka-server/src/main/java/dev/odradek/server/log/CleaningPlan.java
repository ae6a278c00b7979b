package dev.odradek.server.log;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one pass of compaction takes on.
 *
 * @param segments closed ones, from the first of the log
 * @param dirtyOffset below it no key occurs twice
 * @param endOffset the keys up to here are compared; equal to the dirty offset if only horizons have passed
 * @param urgency the plan with the highest goes first
 * @param truncations how many the log had seen
 */
record CleaningPlan(
        PartitionLog log,
        LogPolicy.Compaction rules,
        List<Segment> segments,
        long dirtyOffset,
        long endOffset,
        double urgency,
        int truncations) {

    /** Null if the log needs no pass. {@code horizons} are from its last one, if there has been one since the start. */
    static @Nullable CleaningPlan of(PartitionLog log, @Nullable Horizons horizons, long nowMs) throws IOException {
        LogPolicy.Compaction rules = log.compaction();
        int truncations = log.files().truncations();
        Segments segments = log.contents().segments();
        if (rules == null || segments.all().size() == 1) {
            return null;
        }
        List<Segment> all = segments.all();
        long dirtyOffset = Math.max(log.files().cleanedOffset(), all.get(0).baseOffset());
        long stableOffset = log.lastStableOffset();
        int firstDirty = segments.numberOf(dirtyOffset);
        int end = firstDirty;
        while (end < all.size() - 1
                && all.get(end + 1).baseOffset() <= stableOffset
                && (rules.minLagMs() == 0 || nowMs - all.get(end).newestRecordMs() >= rules.minLagMs())) {
            end++;
        }
        long dirtyBytes = bytesOf(all.subList(firstDirty, end));
        if (dirtyBytes > 0) {
            double ratio = (double) dirtyBytes / bytesOf(all.subList(0, end));
            boolean overdue = isAnyOverdue(all.subList(firstDirty, end), rules, nowMs);
            if (overdue || ratio >= rules.minDirtyRatio()) {
                long endOffset = all.get(end).baseOffset();
                double urgency = overdue ? 1 + ratio : ratio;
                return new CleaningPlan(log, rules, all.subList(0, end), dirtyOffset, endOffset, urgency, truncations);
            }
        }
        if (dirtyOffset > all.get(0).baseOffset()
                && (horizons == null || horizons.isAnyDue(nowMs, log.commonOffset()))) {
            // Partial passes can leave the dirty offset inside a segment, whose horizons count too.
            int count = Math.min(segments.numberOf(dirtyOffset - 1) + 1, all.size() - 1);
            return new CleaningPlan(log, rules, all.subList(0, count), dirtyOffset, dirtyOffset, 0, truncations);
        }
        return null;
    }

    /** Whether the log has been closed or truncated since, or is no longer to be compacted. */
    boolean isOutdated() {
        return log.contents().isClosed() || log.files().truncations() != truncations || log.compaction() == null;
    }

    static long bytesOf(List<Segment> segments) {
        return segments.stream().mapToLong(Segment::size).sum();
    }

    private static boolean isAnyOverdue(List<Segment> dirty, LogPolicy.Compaction rules, long nowMs)
            throws IOException {
        if (rules.maxLagMs() == Long.MAX_VALUE) {
            return false;
        }
        for (Segment segment : dirty) {
            if (segment.size() > 0) {
                return nowMs - segment.firstArrivalMs() >= rules.maxLagMs();
            }
        }
        return false;
    }
}
