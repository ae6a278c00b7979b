package dev.odradek.clients.producer;

import dev.odradek.common.Cluster;
import dev.odradek.common.Configurable;
import java.io.Closeable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the partition of each record that names none. Set by {@code partitioner.class}, and must be thread-safe. */
public interface Partitioner extends Configurable, Closeable {
    /** The cluster knows the topic by the time of this call. */
    int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster);

    @Override
    default void configure(Map<String, ?> configs) {}

    @Override
    default void close() {}
}
