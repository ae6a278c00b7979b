package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#describeLogDirs}: for each broker id, its directories by path. */
public record DescribeLogDirsResult(Map<Integer, KafkaFuture<Map<String, LogDirDescription>>> descriptions) {
    public KafkaFuture<Map<Integer, Map<String, LogDirDescription>>> allDescriptions() {
        return Results.allValues(descriptions);
    }
}
