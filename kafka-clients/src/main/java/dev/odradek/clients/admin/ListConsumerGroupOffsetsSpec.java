package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which of one group's offsets to read. */
public final class ListConsumerGroupOffsetsSpec {
    private @Nullable List<TopicPartition> topicPartitions;

    /** Null stands for all in which the group has an offset. */
    public ListConsumerGroupOffsetsSpec topicPartitions(@Nullable Collection<TopicPartition> topicPartitions) {
        this.topicPartitions = topicPartitions == null ? null : List.copyOf(topicPartitions);
        return this;
    }

    public @Nullable List<TopicPartition> topicPartitions() {
        return topicPartitions;
    }
}
