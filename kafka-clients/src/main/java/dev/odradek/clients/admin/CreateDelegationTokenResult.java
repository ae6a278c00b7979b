package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.security.token.delegation.DelegationToken;

/** The result of {@link Admin#createDelegationToken}. */
public record CreateDelegationTokenResult(KafkaFuture<DelegationToken> delegationToken) {}
