package dev.odradek.clients.admin;

import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import java.util.Map;
import java.util.Optional;

/**
 * The result of {@link Admin#electLeaders}.
 *
 * @param partitions for each partition, why no leader was elected, or nothing if one was
 */
public record ElectLeadersResult(KafkaFuture<Map<TopicPartition, Optional<Throwable>>> partitions) {
    public KafkaFuture<Void> all() {
        return KafkaFuture.allOf(partitions.thenApply(outcomes -> {
            for (Optional<Throwable> failure : outcomes.values()) {
                if (failure.isPresent()) {
                    throw Errors.from(failure.get());
                }
            }
            return outcomes;
        }));
    }
}
