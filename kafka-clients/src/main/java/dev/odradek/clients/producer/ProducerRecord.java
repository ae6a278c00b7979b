package dev.odradek.clients.producer;

import dev.odradek.common.header.Header;
import dev.odradek.common.header.Headers;
import dev.odradek.common.header.internals.RecordHeaders;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record to send. Without a partition, the hash of its key chooses one; without a key as well, the producer stays
 * with a partition for a batch and then moves on. Without a timestamp it gets the time of the send.
 */
public class ProducerRecord<K, V> {
    private final String topic;
    private final @Nullable Integer partition;
    private final @Nullable Long timestamp;
    private final @Nullable K key;
    private final @Nullable V value;
    private final Headers headers;

    public ProducerRecord(
            String topic,
            @Nullable Integer partition,
            @Nullable Long timestamp,
            @Nullable K key,
            @Nullable V value,
            @Nullable Iterable<Header> headers) {
        if (topic == null) {
            throw new IllegalArgumentException("A record needs a topic");
        }
        if (partition != null && partition < 0) {
            throw new IllegalArgumentException("A partition cannot be negative: " + partition);
        }
        if (timestamp != null && timestamp < 0) {
            throw new IllegalArgumentException("A timestamp cannot be negative: " + timestamp);
        }
        this.topic = topic;
        this.partition = partition;
        this.timestamp = timestamp;
        this.key = key;
        this.value = value;
        this.headers = new RecordHeaders(headers);
    }

    public ProducerRecord(
            String topic, @Nullable Integer partition, @Nullable Long timestamp, @Nullable K key, @Nullable V value) {
        this(topic, partition, timestamp, key, value, null);
    }

    public ProducerRecord(
            String topic,
            @Nullable Integer partition,
            @Nullable K key,
            @Nullable V value,
            @Nullable Iterable<Header> headers) {
        this(topic, partition, null, key, value, headers);
    }

    public ProducerRecord(String topic, @Nullable Integer partition, @Nullable K key, @Nullable V value) {
        this(topic, partition, null, key, value, null);
    }

    public ProducerRecord(String topic, @Nullable K key, @Nullable V value) {
        this(topic, null, null, key, value, null);
    }

    public ProducerRecord(String topic, @Nullable V value) {
        this(topic, null, null, null, value, null);
    }

    public String topic() {
        return topic;
    }

    public @Nullable Integer partition() {
        return partition;
    }

    public @Nullable Long timestamp() {
        return timestamp;
    }

    public @Nullable K key() {
        return key;
    }

    public @Nullable V value() {
        return value;
    }

    public Headers headers() {
        return headers;
    }

    private List<@Nullable Object> parts() {
        return Arrays.asList(topic, partition, timestamp, key, value, headers);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof ProducerRecord<?, ?> that && parts().equals(that.parts());
    }

    @Override
    public int hashCode() {
        return parts().hashCode();
    }

    @Override
    public String toString() {
        return "ProducerRecord(topic=%s, partition=%s, headers=%s, key=%s, value=%s, timestamp=%s)"
                .formatted(topic, partition, headers, key, value, timestamp);
    }
}
