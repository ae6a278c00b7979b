package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The position is before the start of the log or beyond its end. */
public class OffsetOutOfRangeException extends InvalidOffsetException {
    private static final long serialVersionUID = 1L;

    private final HashMap<TopicPartition, Long> offsets;

    public OffsetOutOfRangeException(Map<TopicPartition, Long> offsets) {
        this("The offsets " + offsets + " are outside the log", offsets);
    }

    public OffsetOutOfRangeException(String problem, Map<TopicPartition, Long> offsets) {
        super(problem, offsets.keySet());
        this.offsets = new HashMap<>(offsets);
    }

    public Map<TopicPartition, Long> offsetOutOfRangePartitions() {
        return Collections.unmodifiableMap(offsets);
    }
}
