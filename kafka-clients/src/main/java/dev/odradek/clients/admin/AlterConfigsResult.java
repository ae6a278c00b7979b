package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.config.ConfigResource;
import java.util.Map;

/** The result of {@link Admin#alterConfigs} and {@link Admin#incrementalAlterConfigs}. */
public record AlterConfigsResult(Map<ConfigResource, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
