package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.quota.ClientQuotaEntity;
import java.util.Map;

/** The result of {@link Admin#describeClientQuotas}. */
public record DescribeClientQuotasResult(KafkaFuture<Map<ClientQuotaEntity, Map<String, Double>>> entities) {}
