package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#deleteTopics}. */
public record DeleteTopicsResult(Map<String, KafkaFuture<Void>> topicNameValues) {
    public KafkaFuture<Void> all() {
        return Results.allDone(topicNameValues);
    }
}
