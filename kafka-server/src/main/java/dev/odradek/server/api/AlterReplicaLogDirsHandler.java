package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.ALTER;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterReplicaLogDirsRequest;
import dev.odradek.protocol.message.AlterReplicaLogDirsResponse;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.network.RequestContext;
import dev.odradek.server.replication.Mover;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Moves replicas between this broker's log directories. It answers once the moves have begun. */
public record AlterReplicaLogDirsHandler(Mover mover)
        implements ApiHandler<AlterReplicaLogDirsRequest, AlterReplicaLogDirsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.ALTER_REPLICA_LOG_DIRS;
    }

    @Override
    public Permission permission(AlterReplicaLogDirsRequest request, int version) {
        return Permission.onCluster(ALTER);
    }

    @Override
    public CompletableFuture<AlterReplicaLogDirsResponse> handle(
            AlterReplicaLogDirsRequest request, RequestContext context) {
        return mover.move(wantedBy(request)).thenApply(outcomes -> answer(outcomes.keySet(), outcomes::get));
    }

    @Override
    public AlterReplicaLogDirsResponse refuse(AlterReplicaLogDirsRequest request, ErrorCode error, int version) {
        return answer(wantedBy(request).keySet(), id -> error);
    }

    private static Map<TopicPartition, String> wantedBy(AlterReplicaLogDirsRequest request) {
        Map<TopicPartition, String> wanted = new LinkedHashMap<>();
        for (AlterReplicaLogDirsRequest.Directory directory : request.dirs()) {
            ByTopic.flatten(
                            directory.topics(),
                            AlterReplicaLogDirsRequest.Topic::name,
                            AlterReplicaLogDirsRequest.Topic::partitions)
                    .forEach(id -> wanted.put(id, directory.path()));
        }
        return wanted;
    }

    private static AlterReplicaLogDirsResponse answer(
            Collection<TopicPartition> ids, Function<TopicPartition, ErrorCode> outcome) {
        return new AlterReplicaLogDirsResponse()
                .results(ByTopic.group(
                        ids,
                        id -> new AlterReplicaLogDirsResponse.Partition()
                                .partitionIndex(id.partition())
                                .errorCode(outcome.apply(id)),
                        (name, partitions) -> new AlterReplicaLogDirsResponse.Topic()
                                .topicName(name)
                                .partitions(partitions)));
    }
}
