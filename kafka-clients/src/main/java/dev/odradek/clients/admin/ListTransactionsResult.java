package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Collection;
import java.util.Map;

/** The result of {@link Admin#listTransactions}. */
public record ListTransactionsResult(
        KafkaFuture<Map<Integer, KafkaFuture<Collection<TransactionListing>>>> byBrokerId) {
    /** Fails if any broker did. */
    public KafkaFuture<Map<Integer, Collection<TransactionListing>>> allByBrokerId() {
        return new KafkaFuture<>(byBrokerId
                .toCompletionStage()
                .thenCompose(brokers -> Results.allValues(brokers).toCompletionStage())
                .toCompletableFuture());
    }

    public KafkaFuture<Collection<TransactionListing>> all() {
        return allByBrokerId()
                .thenApply(brokers ->
                        brokers.values().stream().flatMap(Collection::stream).toList());
    }
}
