package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.quota.ClientQuotaEntity;
import java.util.Map;

/** The result of {@link Admin#alterClientQuotas}. */
public record AlterClientQuotasResult(Map<ClientQuotaEntity, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
