package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.security.token.delegation.DelegationToken;
import java.util.List;

/** The result of {@link Admin#describeDelegationToken}. */
public record DescribeDelegationTokenResult(KafkaFuture<List<DelegationToken>> delegationTokens) {}
