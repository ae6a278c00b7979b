package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.acl.AclBinding;
import java.util.Map;

/** The result of {@link Admin#createAcls}. */
public record CreateAclsResult(Map<AclBinding, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
