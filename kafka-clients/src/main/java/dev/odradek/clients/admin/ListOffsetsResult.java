package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;
import java.util.Optional;

/** The result of {@link Admin#listOffsets}. */
public record ListOffsetsResult(Map<TopicPartition, KafkaFuture<ListOffsetsResultInfo>> values) {
    /** What was found in one partition. A number that does not apply is -1. */
    public record ListOffsetsResultInfo(long offset, long timestamp, Optional<Integer> leaderEpoch) {}

    public KafkaFuture<ListOffsetsResultInfo> partitionResult(TopicPartition partition) {
        return Results.one(values, partition);
    }

    public KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> all() {
        return Results.allValues(values);
    }
}
