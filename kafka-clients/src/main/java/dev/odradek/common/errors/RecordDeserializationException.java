package dev.odradek.common.errors;

import dev.odradek.common.TopicPartition;

/** A consumer could not deserialize a record. To skip it, seek to {@code offset() + 1}. */
public class RecordDeserializationException extends SerializationException {
    private static final long serialVersionUID = 1L;

    private final TopicPartition partition;
    private final long offset;

    public RecordDeserializationException(TopicPartition partition, long offset, String message, Throwable cause) {
        super(message, cause);
        this.partition = partition;
        this.offset = offset;
    }

    public TopicPartition topicPartition() {
        return partition;
    }

    public long offset() {
        return offset;
    }
}
