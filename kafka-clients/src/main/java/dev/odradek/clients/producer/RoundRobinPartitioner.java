package dev.odradek.clients.producer;

import dev.odradek.common.Cluster;
import org.jspecify.annotations.Nullable;

/** Sends each record to the next partition that has a leader, whatever its key. */
public class RoundRobinPartitioner implements Partitioner {
    private final Rotation rotation = new Rotation();

    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        return rotation.next(topic, cluster, 1, 1);
    }
}
