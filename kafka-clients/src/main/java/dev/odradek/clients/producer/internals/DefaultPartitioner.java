package dev.odradek.clients.producer.internals;

import dev.odradek.clients.producer.UniformStickyPartitioner;
import dev.odradek.common.Cluster;
import dev.odradek.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What a producer does without {@code partitioner.class}, as a class for older settings to name and others to extend. */
public class DefaultPartitioner extends UniformStickyPartitioner {
    public static int partitionOf(byte[] key, int partitionCount) {
        return Utils.toPositive(Utils.murmur2(key)) % partitionCount;
    }

    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        return keyBytes == null
                ? super.partition(topic, key, null, value, valueBytes, cluster)
                : partitionOf(keyBytes, cluster.partitionsForTopic(topic).size());
    }
}
