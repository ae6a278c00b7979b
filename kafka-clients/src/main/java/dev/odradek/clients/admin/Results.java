package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.LinkedHashMap;
import java.util.Map;

/** Joins the futures of a call's topics or resources into one, which fails if any of them does. */
final class Results {
    private Results() {}

    static KafkaFuture<Void> allDone(Map<?, ? extends KafkaFuture<?>> futures) {
        return KafkaFuture.allOf(futures.values().toArray(KafkaFuture<?>[]::new));
    }

    static <K, V> KafkaFuture<Map<K, V>> allValues(Map<K, KafkaFuture<V>> futures) {
        return allDone(futures).thenApply(done -> {
            Map<K, V> values = new LinkedHashMap<>();
            futures.forEach((key, future) -> values.put(
                    key, future.toCompletionStage().toCompletableFuture().join()));
            return values;
        });
    }

    static <K, V> KafkaFuture<V> one(Map<K, KafkaFuture<V>> futures, K key) {
        KafkaFuture<V> future = futures.get(key);
        if (future == null) {
            throw new IllegalArgumentException(key + " was not part of the call");
        }
        return future;
    }
}
