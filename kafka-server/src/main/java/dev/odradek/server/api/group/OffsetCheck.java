package dev.odradek.server.api.group;

import static dev.odradek.common.acl.AclOperation.READ;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.resource.ResourceType;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.OffsetCommitValue;
import dev.odradek.server.auth.Access;
import dev.odradek.server.metadata.MetadataCache;
import java.util.Map;

/** What an offset must pass to be committed, in a transaction or outside one. */
record OffsetCheck(MetadataCache metadata, int maxMetadataLength) {
    /** Adds the offset to {@code admitted}, or returns why not. */
    ErrorCode admit(
            Access access,
            TopicPartition id,
            OffsetCommitValue value,
            Map<TopicPartition, OffsetCommitValue> admitted) {
        if (!access.check(READ, ResourceType.TOPIC, id.topic())) {
            return ErrorCode.TOPIC_AUTHORIZATION_FAILED;
        }
        if (metadata.view().partition(id) == null) {
            return ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
        }
        // The limit is on characters, as in Kafka, so that no commit which Kafka takes is refused.
        if (value.metadata().length() > maxMetadataLength) {
            return ErrorCode.OFFSET_METADATA_TOO_LARGE;
        }
        admitted.put(id, value.committedTopicId(metadata.topicIdOf(id.topic())));
        return ErrorCode.NONE;
    }
}
