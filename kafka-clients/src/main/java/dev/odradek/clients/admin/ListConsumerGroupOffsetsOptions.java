package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Options for {@link Admin#listConsumerGroupOffsets}. */
public final class ListConsumerGroupOffsetsOptions extends AbstractOptions<ListConsumerGroupOffsetsOptions> {
    private @Nullable List<TopicPartition> topicPartitions;
    private boolean requireStable;

    /** Null stands for all in which the group has an offset. */
    public ListConsumerGroupOffsetsOptions topicPartitions(@Nullable Collection<TopicPartition> topicPartitions) {
        this.topicPartitions = topicPartitions == null ? null : List.copyOf(topicPartitions);
        return this;
    }

    public @Nullable List<TopicPartition> topicPartitions() {
        return topicPartitions;
    }

    /** Whether to wait for the offsets of open transactions. */
    public ListConsumerGroupOffsetsOptions requireStable(boolean requireStable) {
        this.requireStable = requireStable;
        return this;
    }

    public boolean requireStable() {
        return requireStable;
    }
}
