package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#deleteConsumerGroups}. */
public record DeleteConsumerGroupsResult(Map<String, KafkaFuture<Void>> deletedGroups) {
    public KafkaFuture<Void> all() {
        return Results.allDone(deletedGroups);
    }
}
