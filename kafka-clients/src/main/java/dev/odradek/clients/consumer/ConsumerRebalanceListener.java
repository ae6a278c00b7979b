package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collection;

/**
 * Hears which partitions a group member loses and gains. It runs inside {@code poll} and may use the consumer. An eager
 * member gives up and gains all its partitions in each rebalance, and a cooperative one only those that move.
 */
public interface ConsumerRebalanceListener {
    /** The partitions are still this consumer's, so this is the last chance to commit. */
    void onPartitionsRevoked(Collection<TopicPartition> partitions);

    /** Ends each rebalance, even with no partitions. Nothing of them is fetched yet, so this is the place to seek. */
    void onPartitionsAssigned(Collection<TopicPartition> partitions);

    /** The group has moved on without this consumer, and others may already own the partitions. */
    default void onPartitionsLost(Collection<TopicPartition> partitions) {
        onPartitionsRevoked(partitions);
    }
}
