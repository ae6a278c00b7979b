package dev.odradek.clients.consumer;

import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import java.util.Collection;
import java.util.Set;

/** Partitions have no usable position, and {@code auto.offset.reset} is {@code none}. A seek gives them one. */
public abstract class InvalidOffsetException extends KafkaException {
    private static final long serialVersionUID = 1L;

    private final TopicPartition[] partitions;

    InvalidOffsetException(String problem, Collection<TopicPartition> partitions) {
        super(problem + ", and auto.offset.reset is none");
        this.partitions = partitions.toArray(TopicPartition[]::new);
    }

    public Set<TopicPartition> partitions() {
        return Set.of(partitions);
    }
}
