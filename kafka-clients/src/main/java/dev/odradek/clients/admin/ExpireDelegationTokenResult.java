package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;

/** The result of {@link Admin#expireDelegationToken}. */
public record ExpireDelegationTokenResult(KafkaFuture<Long> expiryTimestamp) {}
