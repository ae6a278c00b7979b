package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.message.CreateTopicsResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The result of {@link Admin#createTopics}. */
public final class CreateTopicsResult {
    private final Map<String, KafkaFuture<CreateTopicsResponse.Topic>> created;

    CreateTopicsResult(Map<String, KafkaFuture<CreateTopicsResponse.Topic>> created) {
        this.created = created;
    }

    public Map<String, KafkaFuture<Void>> values() {
        Map<String, KafkaFuture<Void>> values = new LinkedHashMap<>();
        created.forEach((name, topic) -> values.put(name, KafkaFuture.allOf(topic)));
        return values;
    }

    public KafkaFuture<Void> all() {
        return Results.allDone(created);
    }

    public KafkaFuture<Uuid> topicId(String topic) {
        return of(topic).thenApply(CreateTopicsResponse.Topic::topicId);
    }

    public KafkaFuture<Integer> numPartitions(String topic) {
        return of(topic).thenApply(CreateTopicsResponse.Topic::numPartitions);
    }

    public KafkaFuture<Integer> replicationFactor(String topic) {
        return of(topic).thenApply(CreateTopicsResponse.Topic::replicationFactor);
    }

    public KafkaFuture<Config> config(String topic) {
        return of(topic)
                .thenApply(answer -> new Config(Stream.ofNullable(answer.configs())
                        .flatMap(List::stream)
                        .map(ConfigEntry::of)
                        .toList()));
    }

    private KafkaFuture<CreateTopicsResponse.Topic> of(String topic) {
        return Results.one(created, topic);
    }
}
