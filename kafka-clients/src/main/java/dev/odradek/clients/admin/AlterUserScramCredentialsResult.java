package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#alterUserScramCredentials}, by user. */
public record AlterUserScramCredentialsResult(Map<String, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> all() {
        return Results.allDone(values);
    }
}
