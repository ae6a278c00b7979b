package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Uuid;
import java.util.Map;

/** The result of {@link Admin#describeTopics}: by name or by id, as the topics were given. The other map is empty. */
public record DescribeTopicsResult(
        Map<String, KafkaFuture<TopicDescription>> topicNameValues,
        Map<Uuid, KafkaFuture<TopicDescription>> topicIdValues) {
    public KafkaFuture<Map<String, TopicDescription>> allTopicNames() {
        return Results.allValues(topicNameValues);
    }

    public KafkaFuture<Map<Uuid, TopicDescription>> allTopicIds() {
        return Results.allValues(topicIdValues);
    }

    /** The older name of {@link #topicNameValues}. */
    public Map<String, KafkaFuture<TopicDescription>> values() {
        return topicNameValues;
    }

    /** The older name of {@link #allTopicNames}. */
    public KafkaFuture<Map<String, TopicDescription>> all() {
        return allTopicNames();
    }
}
