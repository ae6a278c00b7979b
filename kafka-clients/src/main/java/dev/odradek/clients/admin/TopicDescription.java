package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.Uuid;
import dev.odradek.common.acl.AclOperation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A topic with its partitions, in the order of their numbers. The operations are null unless asked for. */
public record TopicDescription(
        String name,
        boolean isInternal,
        List<TopicPartitionInfo> partitions,
        @Nullable Set<AclOperation> authorizedOperations,
        Uuid topicId) {}
