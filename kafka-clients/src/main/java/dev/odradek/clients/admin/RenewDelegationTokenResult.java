package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;

/** The result of {@link Admin#renewDelegationToken}. */
public record RenewDelegationTokenResult(KafkaFuture<Long> expiryTimestamp) {}
