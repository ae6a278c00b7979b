package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;

/** The result of {@link Admin#abortTransaction}. */
public record AbortTransactionResult(KafkaFuture<Void> all) {}
