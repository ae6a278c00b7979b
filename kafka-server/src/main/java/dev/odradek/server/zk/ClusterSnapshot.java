package dev.odradek.server.zk;

import dev.odradek.common.TopicPartition;
import java.util.List;
import java.util.Map;

/**
 * All that a controller starts from.
 *
 * @param states without the partitions that have never had a leader
 * @param nextProducerId the first id that no block includes, or {@link #UNREADABLE}
 * @param producerIdVersion the data version of the znode that records the last block
 */
public record ClusterSnapshot(
        List<RegisteredBroker> brokers,
        List<StoredTopic> topics,
        Map<TopicPartition, StoredState> states,
        long nextProducerId,
        int producerIdVersion) {
    public static final long UNREADABLE = -1;
}
