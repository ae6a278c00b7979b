package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;

/** The result of {@link Admin#alterPartitionReassignments}. A future completes when its move has begun. */
public record AlterPartitionReassignmentsResult(Map<TopicPartition, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
