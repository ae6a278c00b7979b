package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Uuid;
import java.util.Map;

/** The result of {@link Admin#deleteTopics}. One of the maps is empty. */
public record DeleteTopicsResult(
        Map<String, KafkaFuture<Void>> topicNameValues, Map<Uuid, KafkaFuture<Void>> topicIdValues) {
    /** The older name of {@link #topicNameValues}. */
    public Map<String, KafkaFuture<Void>> values() {
        return topicNameValues;
    }

    public KafkaFuture<Void> all() {
        return KafkaFuture.allOf(Results.allDone(topicNameValues), Results.allDone(topicIdValues));
    }
}
