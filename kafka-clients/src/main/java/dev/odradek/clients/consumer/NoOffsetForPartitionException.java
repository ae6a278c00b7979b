package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collection;
import java.util.List;

/** Nothing was committed for these partitions. */
public class NoOffsetForPartitionException extends InvalidOffsetException {
    private static final long serialVersionUID = 1L;

    public NoOffsetForPartitionException(TopicPartition partition) {
        this(List.of(partition));
    }

    public NoOffsetForPartitionException(Collection<TopicPartition> partitions) {
        super("There is no committed offset for " + partitions, partitions);
    }
}
