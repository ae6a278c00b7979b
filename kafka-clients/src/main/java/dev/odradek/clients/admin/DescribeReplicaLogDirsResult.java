package dev.odradek.clients.admin;

import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartitionReplica;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of {@link Admin#describeReplicaLogDirs}. */
public record DescribeReplicaLogDirsResult(Map<TopicPartitionReplica, KafkaFuture<ReplicaLogDirInfo>> values) {
    public KafkaFuture<Map<TopicPartitionReplica, ReplicaLogDirInfo>> all() {
        return Results.allValues(values);
    }

    /** Where a replica is, and where it is moving. A directory that does not apply is null, with a lag of -1. */
    public record ReplicaLogDirInfo(
            @Nullable String getCurrentReplicaLogDir,
            long getCurrentReplicaOffsetLag,
            @Nullable String getFutureReplicaLogDir,
            long getFutureReplicaOffsetLag) {
        static final ReplicaLogDirInfo NOWHERE = new ReplicaLogDirInfo(null, -1, null, -1);

        ReplicaLogDirInfo with(String logDir, ReplicaInfo found) {
            return found.isFuture()
                    ? new ReplicaLogDirInfo(
                            getCurrentReplicaLogDir, getCurrentReplicaOffsetLag, logDir, found.offsetLag())
                    : new ReplicaLogDirInfo(
                            logDir, found.offsetLag(), getFutureReplicaLogDir, getFutureReplicaOffsetLag);
        }
    }
}
