package dev.odradek.clients.producer;

import dev.odradek.common.Cluster;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stays with a partition for {@code batch.size} bytes, whatever the keys. {@code partitioner.ignore.keys} is faster. */
public class UniformStickyPartitioner implements Partitioner {
    /** About what a record takes in a batch besides its key and value. */
    private static final int RECORD_OVERHEAD_BYTES = 9;

    private final Rotation rotation = new Rotation();
    private int batchBytes = ProducerKeys.BATCH_SIZE.defaultValue().orElseThrow();

    @Override
    public void configure(Map<String, ?> configs) {
        Object given = configs.get(ProducerConfig.BATCH_SIZE_CONFIG);
        if (given != null) {
            batchBytes = Math.max(1, ProducerKeys.BATCH_SIZE.parse(given));
        }
    }

    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        long bytes = RECORD_OVERHEAD_BYTES + length(keyBytes) + length(valueBytes);
        return rotation.next(topic, cluster, Math.min(bytes, batchBytes), batchBytes);
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
