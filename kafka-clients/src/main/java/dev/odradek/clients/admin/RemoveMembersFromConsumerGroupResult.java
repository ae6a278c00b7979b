package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import java.util.Map;

/** The result of {@link Admin#removeMembersFromConsumerGroup}. */
public record RemoveMembersFromConsumerGroupResult(
        KafkaFuture<Void> all, Map<MemberToRemove, KafkaFuture<Void>> values) {
    public KafkaFuture<Void> memberResult(MemberToRemove member) {
        return Results.one(values, member);
    }
}
