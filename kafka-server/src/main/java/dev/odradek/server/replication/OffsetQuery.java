package dev.odradek.server.replication;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.server.log.PartitionLog;
import dev.odradek.server.log.TimedOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers "which offset?" for a time or for one of the special values below. */
public final class OffsetQuery {
    public static final long LATEST = -1;
    static final long EARLIEST = -2;
    private static final long MAX_TIMESTAMP = -3;
    private static final long EARLIEST_LOCAL = -4;
    private static final long NO_TIMESTAMP = -1;

    private OffsetQuery() {}

    /** Whether the answer comes from the segments, so that {@link #answer} may block. */
    public static boolean searchesLog(long query) {
        return query >= 0 || query == MAX_TIMESTAMP;
    }

    /** Null if no record matches. */
    public static @Nullable TimedOffset answer(Role role, long query, Visibility visibility) {
        PartitionLog log = role.log();
        Role.Bounds bounds = role.bounds();
        if (query == EARLIEST || query == EARLIEST_LOCAL) {
            long start = log.startOffset();
            return new TimedOffset(NO_TIMESTAMP, start, log.epochAt(start));
        }
        long limit = bounds.limitFor(visibility);
        TimedOffset found = query >= 0 ? log.offsetForTime(query, limit) : null;
        // The previous leader may have shown more than we can yet, and an answer must never go back.
        if (found == null && visibility != Visibility.ALL && !bounds.highWatermarkCurrent()) {
            throw new RefusedException(ErrorCode.OFFSET_NOT_AVAILABLE);
        }
        if (query == LATEST) {
            return new TimedOffset(NO_TIMESTAMP, limit, role.leaderEpoch());
        }
        return query == MAX_TIMESTAMP ? log.offsetOfMaxTimestamp(limit) : found;
    }

    /** The oldest form of the answer: the starts of the segments that were written by then, latest first. */
    public static List<Long> boundariesBefore(Role role, long query, int maxCount, Visibility visibility) {
        return role.log().offsetsBefore(query, maxCount, role.bounds().limitFor(visibility));
    }
}
