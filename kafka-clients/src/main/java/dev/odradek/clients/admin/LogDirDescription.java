package dev.odradek.clients.admin;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ApiException;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A broker's log directory. It has an error if it is offline. The bytes are those of its file system. */
public record LogDirDescription(
        @Nullable ApiException error,
        Map<TopicPartition, ReplicaInfo> replicaInfos,
        OptionalLong totalBytes,
        OptionalLong usableBytes) {}
