package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;

/** The result of {@link Admin#deleteRecords}. */
public record DeleteRecordsResult(Map<TopicPartition, KafkaFuture<DeletedRecords>> lowWatermarks) {
    public KafkaFuture<Void> all() {
        return Results.allDone(lowWatermarks);
    }
}
