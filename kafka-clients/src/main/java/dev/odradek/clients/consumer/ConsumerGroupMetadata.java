package dev.odradek.clients.consumer;

import java.util.Optional;

/** A consumer's place in its group. Outside it, the generation is -1 and the member id is empty. */
public record ConsumerGroupMetadata(
        String groupId, int generationId, String memberId, Optional<String> groupInstanceId) {
    public ConsumerGroupMetadata(String groupId) {
        this(groupId, -1, "", Optional.empty());
    }
}
