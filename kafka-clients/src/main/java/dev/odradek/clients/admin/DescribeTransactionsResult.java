package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#describeTransactions}. */
public record DescribeTransactionsResult(Map<String, KafkaFuture<TransactionDescription>> values) {
    public KafkaFuture<TransactionDescription> description(String transactionalId) {
        return Results.one(values, transactionalId);
    }

    public KafkaFuture<Map<String, TransactionDescription>> all() {
        return Results.allValues(values);
    }
}
