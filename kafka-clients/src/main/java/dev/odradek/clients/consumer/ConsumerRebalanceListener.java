package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collection;

/** Hears which partitions a group member loses and gains. It runs inside {@code poll} and may use the consumer. */
public interface ConsumerRebalanceListener {
    /** The partitions are still this consumer's, so this is the last chance to commit. */
    void onPartitionsRevoked(Collection<TopicPartition> partitions);

    /** Runs before anything is fetched, so this is the place to seek. */
    void onPartitionsAssigned(Collection<TopicPartition> partitions);

    /** The group has moved on without this consumer, and others may already own the partitions. */
    default void onPartitionsLost(Collection<TopicPartition> partitions) {
        onPartitionsRevoked(partitions);
    }
}
