package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;

/** The result of {@link Admin#alterConsumerGroupOffsets}. */
public record AlterConsumerGroupOffsetsResult(Map<TopicPartition, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> partitionResult(TopicPartition partition) {
        return Results.one(values, partition);
    }

    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
