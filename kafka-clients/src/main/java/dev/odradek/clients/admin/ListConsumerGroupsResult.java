package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The result of {@link Admin#listConsumerGroups}, for which each broker is asked. */
public final class ListConsumerGroupsResult {
    record Gathered(List<ConsumerGroupListing> groups, List<Throwable> errors) {}

    private final CompletableFuture<Gathered> gathered;

    ListConsumerGroupsResult(CompletableFuture<Gathered> gathered) {
        this.gathered = gathered;
    }

    /** Fails if any broker did. */
    public KafkaFuture<Collection<ConsumerGroupListing>> all() {
        return new KafkaFuture<>(gathered.thenCompose(found -> found.errors.isEmpty()
                ? CompletableFuture.completedFuture(found.groups)
                : CompletableFuture.failedFuture(found.errors.get(0))));
    }

    /** The groups of the brokers that answered. */
    public KafkaFuture<Collection<ConsumerGroupListing>> valid() {
        return new KafkaFuture<>(gathered.thenApply(Gathered::groups));
    }

    public KafkaFuture<Collection<Throwable>> errors() {
        return new KafkaFuture<>(gathered.thenApply(Gathered::errors));
    }
}
