package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.config.ConfigResource;
import java.util.Map;

/** The result of {@link Admin#describeConfigs}. */
public record DescribeConfigsResult(Map<ConfigResource, KafkaFuture<Config>> values) {
    public KafkaFuture<Map<ConfigResource, Config>> all() {
        return Results.allValues(values);
    }
}
