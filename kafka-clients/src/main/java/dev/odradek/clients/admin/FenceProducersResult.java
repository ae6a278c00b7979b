package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.LinkedHashMap;
import java.util.Map;

/** The result of {@link Admin#fenceProducers}. */
public final class FenceProducersResult {
    record Successor(long producerId, short epoch) {}

    private final Map<String, KafkaFuture<Successor>> successors;

    FenceProducersResult(Map<String, KafkaFuture<Successor>> successors) {
        this.successors = successors;
    }

    public Map<String, KafkaFuture<Void>> fencedProducers() {
        Map<String, KafkaFuture<Void>> fenced = new LinkedHashMap<>();
        successors.forEach((id, successor) -> fenced.put(id, KafkaFuture.allOf(successor)));
        return fenced;
    }

    public KafkaFuture<Long> producerId(String transactionalId) {
        return Results.one(successors, transactionalId).thenApply(Successor::producerId);
    }

    public KafkaFuture<Short> epochId(String transactionalId) {
        return Results.one(successors, transactionalId).thenApply(Successor::epoch);
    }

    public KafkaFuture<Void> all() {
        return Results.allDone(successors);
    }
}
