package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartitionReplica;
import java.util.Map;

/** The result of {@link Admin#alterReplicaLogDirs}. A future completes when its move has begun. */
public record AlterReplicaLogDirsResult(Map<TopicPartitionReplica, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
