package dev.odradek.common;

import java.io.Serializable;
import java.util.Objects;

/** One partition of a topic. It prints as the name of its directory, such as {@code orders-0}. */
public record TopicPartition(String topic, int partition) implements Serializable {
    /** Spreads further than a record's default, under which {@code t1-31} and {@code t2-0} collide. */
    @Override
    public int hashCode() {
        return Objects.hashCode(topic) * 0x9E3779B1 + partition;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TopicPartition that && partition == that.partition && Objects.equals(topic, that.topic);
    }

    @Override
    public String toString() {
        return topic + "-" + partition;
    }
}
