package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#describeConsumerGroups}. */
public record DescribeConsumerGroupsResult(Map<String, KafkaFuture<ConsumerGroupDescription>> describedGroups) {
    public KafkaFuture<Map<String, ConsumerGroupDescription>> all() {
        return Results.allValues(describedGroups);
    }
}
