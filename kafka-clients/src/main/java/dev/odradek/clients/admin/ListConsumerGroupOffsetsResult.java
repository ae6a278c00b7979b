package dev.odradek.clients.admin;

import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;

/** The result of {@link Admin#listConsumerGroupOffsets}. A named partition without an offset maps to null. */
public record ListConsumerGroupOffsetsResult(Map<String, KafkaFuture<Map<TopicPartition, OffsetAndMetadata>>> values) {
    public KafkaFuture<Map<TopicPartition, OffsetAndMetadata>> partitionsToOffsetAndMetadata() {
        if (values.size() != 1) {
            throw new IllegalStateException("The call was not about one group, so name the one that you want");
        }
        return values.values().iterator().next();
    }

    public KafkaFuture<Map<TopicPartition, OffsetAndMetadata>> partitionsToOffsetAndMetadata(String groupId) {
        return Results.one(values, groupId);
    }

    public KafkaFuture<Map<String, Map<TopicPartition, OffsetAndMetadata>>> all() {
        return Results.allValues(values);
    }
}
