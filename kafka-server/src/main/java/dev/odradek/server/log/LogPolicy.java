package dev.odradek.server.log;

import dev.odradek.config.Settings;
import dev.odradek.record.BatchValidator;
import dev.odradek.server.config.TopicKeys;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The topic settings that a log obeys, resolved once so that an append looks nothing up. Negative limits are off. */
record LogPolicy(
        BatchValidator.Rules rules,
        int segmentBytes,
        long segmentMs,
        long segmentJitterMs,
        int maxIndexBytes,
        int indexIntervalBytes,
        long retentionMs,
        long retentionBytes,
        long deleteDelayMs,
        @Nullable Compaction compaction) {

    record Compaction(double minDirtyRatio, long minLagMs, long maxLagMs, long deleteRetentionMs) {
        static Compaction of(Settings topic) {
            return new Compaction(
                    topic.get(TopicKeys.MIN_CLEANABLE_DIRTY_RATIO),
                    topic.get(TopicKeys.MIN_COMPACTION_LAG_MS),
                    topic.get(TopicKeys.MAX_COMPACTION_LAG_MS),
                    topic.get(TopicKeys.DELETE_RETENTION_MS));
        }
    }

    static LogPolicy of(Settings topic) {
        List<String> cleanup = topic.get(TopicKeys.CLEANUP_POLICY);
        boolean deletes = cleanup.contains("delete");
        return new LogPolicy(
                new BatchValidator.Rules(
                        topic.get(TopicKeys.MAX_MESSAGE_BYTES),
                        cleanup.contains("compact"),
                        topic.get(TopicKeys.MESSAGE_TIMESTAMP_TYPE).equals("LogAppendTime"),
                        topic.get(TopicKeys.MESSAGE_TIMESTAMP_BEFORE_MAX_MS),
                        topic.get(TopicKeys.MESSAGE_TIMESTAMP_AFTER_MAX_MS)),
                topic.get(TopicKeys.SEGMENT_BYTES),
                topic.get(TopicKeys.SEGMENT_MS),
                topic.get(TopicKeys.SEGMENT_JITTER_MS),
                topic.get(TopicKeys.SEGMENT_INDEX_BYTES),
                topic.get(TopicKeys.INDEX_INTERVAL_BYTES),
                deletes ? topic.get(TopicKeys.RETENTION_MS) : -1,
                deletes ? topic.get(TopicKeys.RETENTION_BYTES) : -1,
                topic.get(TopicKeys.FILE_DELETE_DELAY_MS),
                cleanup.contains("compact") ? Compaction.of(topic) : null);
    }
}
