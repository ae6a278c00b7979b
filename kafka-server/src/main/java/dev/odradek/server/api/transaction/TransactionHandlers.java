package dev.odradek.server.api.transaction;

import dev.odradek.server.api.ApiHandler;
import dev.odradek.server.controller.ProducerIds;
import dev.odradek.server.metadata.MetadataCache;
import dev.odradek.server.transaction.TransactionCoordinator;
import java.util.List;
import java.util.function.Consumer;

/** The handlers of the APIs that a transaction's coordinator serves. */
public final class TransactionHandlers {
    private TransactionHandlers() {}

    /** {@code createMissingTopic} starts to create the named topic, without blocking. */
    public static List<ApiHandler<?, ?>> of(
            TransactionCoordinator transactions,
            ProducerIds producerIds,
            MetadataCache metadata,
            Consumer<String> createMissingTopic) {
        return List.of(
                new InitProducerIdHandler(producerIds, transactions),
                new AddPartitionsToTxnHandler(transactions, metadata),
                new AddOffsetsToTxnHandler(transactions, metadata, createMissingTopic),
                new EndTxnHandler(transactions),
                new DescribeTransactionsHandler(transactions),
                new ListTransactionsHandler(transactions));
    }
}
