package dev.odradek.server.log;

import java.util.List;

/** Decides which segments of a log have had their time. */
final class Retention {
    private Retention() {}

    /** How many of the oldest segments may go. None that reaches above the high watermark does. */
    static int expiredCount(LogContents log, LogPolicy policy, long nowMs) {
        List<Segment> segments = log.segments().all();
        long bytesLeft = 0;
        for (Segment segment : segments) {
            bytesLeft += segment.size();
        }
        for (int count = 0; count < segments.size(); count++) {
            Segment segment = segments.get(count);
            boolean active = count == segments.size() - 1;
            long upperOffset =
                    active ? log.endOffset() : segments.get(count + 1).baseOffset();
            bytesLeft -= segment.size();
            boolean tooOld = policy.retentionMs() >= 0 && nowMs - segment.newestRecordMs() > policy.retentionMs();
            boolean surplus = policy.retentionBytes() >= 0 && bytesLeft >= policy.retentionBytes();
            boolean expired = tooOld || surplus || upperOffset <= log.startOffset();
            if (!expired || upperOffset > log.highWatermark() || (active && segment.size() == 0)) {
                return count;
            }
        }
        return segments.size();
    }
}
