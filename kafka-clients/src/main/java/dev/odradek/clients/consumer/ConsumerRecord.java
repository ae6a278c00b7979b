package dev.odradek.clients.consumer;

import dev.odradek.common.header.Headers;
import dev.odradek.common.header.internals.RecordHeaders;
import dev.odradek.common.record.TimestampType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record that was read.
 *
 * @param serializedKeySize -1 for a null key; likewise {@code serializedValueSize}
 */
public record ConsumerRecord<K, V>(
        String topic,
        int partition,
        long offset,
        long timestamp,
        TimestampType timestampType,
        int serializedKeySize,
        int serializedValueSize,
        @Nullable K key,
        @Nullable V value,
        Headers headers,
        Optional<Integer> leaderEpoch) {
    public static final long NO_TIMESTAMP = -1;
    public static final int NULL_SIZE = -1;

    /** For an application's tests. */
    public ConsumerRecord(String topic, int partition, long offset, @Nullable K key, @Nullable V value) {
        this(
                topic,
                partition,
                offset,
                NO_TIMESTAMP,
                TimestampType.NO_TIMESTAMP_TYPE,
                NULL_SIZE,
                NULL_SIZE,
                key,
                value,
                new RecordHeaders(),
                Optional.empty());
    }
}
