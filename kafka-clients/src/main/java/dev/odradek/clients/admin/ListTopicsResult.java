package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** The result of {@link Admin#listTopics}, in the order of the names. */
public record ListTopicsResult(KafkaFuture<Map<String, TopicListing>> namesToListings) {
    public KafkaFuture<Collection<TopicListing>> listings() {
        return namesToListings.thenApply(Map::values);
    }

    public KafkaFuture<Set<String>> names() {
        return namesToListings.thenApply(Map::keySet);
    }
}
