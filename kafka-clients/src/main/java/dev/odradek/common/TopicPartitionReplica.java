package dev.odradek.common;

import java.io.Serializable;

/** One broker's replica of a partition. It prints as {@code orders-0-2} for that of broker 2. */
public record TopicPartitionReplica(String topic, int partition, int brokerId) implements Serializable {
    @Override
    public String toString() {
        return topic + "-" + partition + "-" + brokerId;
    }
}
