package dev.odradek.clients.producer;

import dev.odradek.common.TopicPartition;

/** Where a record was written. What is not known is -1, such as the offset under {@code acks=0} or a null key's size. */
public final class RecordMetadata {
    public static final int UNKNOWN_PARTITION = -1;

    private final TopicPartition partition;
    private final long offset;
    private final long timestamp;
    private final int serializedKeySize;
    private final int serializedValueSize;

    public RecordMetadata(
            TopicPartition partition,
            long baseOffset,
            int batchIndex,
            long timestamp,
            int serializedKeySize,
            int serializedValueSize) {
        this.partition = partition;
        this.offset = baseOffset < 0 ? -1 : baseOffset + batchIndex;
        this.timestamp = timestamp;
        this.serializedKeySize = serializedKeySize;
        this.serializedValueSize = serializedValueSize;
    }

    static RecordMetadata ofFailure(TopicPartition partition) {
        return new RecordMetadata(partition, -1, 0, -1, -1, -1);
    }

    public String topic() {
        return partition.topic();
    }

    public int partition() {
        return partition.partition();
    }

    public boolean hasOffset() {
        return offset >= 0;
    }

    public long offset() {
        return offset;
    }

    public boolean hasTimestamp() {
        return timestamp >= 0;
    }

    /** The broker's time if the topic uses LogAppendTime, else the record's own. */
    public long timestamp() {
        return timestamp;
    }

    public int serializedKeySize() {
        return serializedKeySize;
    }

    public int serializedValueSize() {
        return serializedValueSize;
    }

    @Override
    public String toString() {
        return partition + "@" + offset;
    }
}
