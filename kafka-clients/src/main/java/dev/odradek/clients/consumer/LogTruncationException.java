package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Records before the position are gone from the log, as after an unclean election, and others may be in their place. */
public class LogTruncationException extends OffsetOutOfRangeException {
    private static final long serialVersionUID = 1L;

    private final HashMap<TopicPartition, OffsetAndMetadata> divergentOffsets;

    public LogTruncationException(
            Map<TopicPartition, Long> fetchOffsets, Map<TopicPartition, OffsetAndMetadata> divergentOffsets) {
        super("The log was truncated below the offsets " + fetchOffsets + ", to " + divergentOffsets, fetchOffsets);
        this.divergentOffsets = new HashMap<>(divergentOffsets);
    }

    /** The first offsets at which the log differs from what was read. Seek there to miss nothing. */
    public Map<TopicPartition, OffsetAndMetadata> divergentOffsets() {
        return Collections.unmodifiableMap(divergentOffsets);
    }
}
