package dev.odradek.common.errors;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.header.Headers;
import dev.odradek.common.record.TimestampType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A consumer could not deserialize a record. To skip it, seek to {@code offset() + 1}. */
public class RecordDeserializationException extends SerializationException {
    private static final long serialVersionUID = 1L;

    /** The part of the record that failed. */
    public enum DeserializationExceptionOrigin {
        KEY,
        VALUE
    }

    private final @Nullable DeserializationExceptionOrigin origin;
    private final TopicPartition partition;
    private final long offset;
    private final long timestamp;
    private final TimestampType timestampType;
    private final transient @Nullable ByteBuffer key;
    private final transient @Nullable ByteBuffer value;
    private final transient @Nullable Headers headers;

    public RecordDeserializationException(TopicPartition partition, long offset, String message, Throwable cause) {
        this(null, partition, offset, -1, TimestampType.NO_TIMESTAMP_TYPE, null, null, null, message, cause);
    }

    public RecordDeserializationException(
            @Nullable DeserializationExceptionOrigin origin,
            TopicPartition partition,
            long offset,
            long timestamp,
            TimestampType timestampType,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            @Nullable Headers headers,
            String message,
            Throwable cause) {
        super(message, cause);
        this.origin = origin;
        this.partition = partition;
        this.offset = offset;
        this.timestamp = timestamp;
        this.timestampType = timestampType;
        this.key = key;
        this.value = value;
        this.headers = headers;
    }

    public @Nullable DeserializationExceptionOrigin origin() {
        return origin;
    }

    public TopicPartition topicPartition() {
        return partition;
    }

    public long offset() {
        return offset;
    }

    public long timestamp() {
        return timestamp;
    }

    public TimestampType timestampType() {
        return timestampType;
    }

    public @Nullable ByteBuffer keyBuffer() {
        return key;
    }

    public @Nullable ByteBuffer valueBuffer() {
        return value;
    }

    public @Nullable Headers headers() {
        return headers;
    }
}
