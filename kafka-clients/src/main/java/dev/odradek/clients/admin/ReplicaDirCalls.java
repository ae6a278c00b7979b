package dev.odradek.clients.admin;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.odradek.clients.admin.DescribeReplicaLogDirsResult.ReplicaLogDirInfo;
import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AlterReplicaLogDirsRequest;
import dev.odradek.protocol.message.AlterReplicaLogDirsResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** One call that finds or chooses the log directories of replicas, with one request to each of their brokers. */
record ReplicaDirCalls(ClusterLinks links, Deadline deadline) {
    Map<TopicPartitionReplica, CompletableFuture<ReplicaLogDirInfo>> describe(
            Collection<TopicPartitionReplica> replicas) {
        LogDirQuery query = new LogDirQuery(links, deadline);
        return byBroker(
                replicas, (brokerId, own) -> query.describe(brokerId, partitionsOf(own)), ReplicaDirCalls::find);
    }

    /** A refusal is not tried again: REPLICA_NOT_AVAILABLE tells the caller that the broker has noted the wish. */
    Map<TopicPartitionReplica, CompletableFuture<Void>> alter(Map<TopicPartitionReplica, String> wanted) {
        return byBroker(
                wanted.keySet(),
                (brokerId, own) -> links.loop()
                        .retry(
                                "moving replicas between the log directories of broker " + brokerId,
                                deadline,
                                () -> links.sendToBroker(String.valueOf(brokerId), request(own, wanted))
                                        .thenApply(ReplicaDirCalls::errorsIn)),
                (replica, errors) -> {
                    Errors.check(
                            errors.getOrDefault(partitionOf(replica), ErrorCode.UNKNOWN_SERVER_ERROR),
                            "Moving " + partitionOf(replica) + " to " + wanted.get(replica) + " on broker "
                                    + replica.brokerId());
                    return null;
                });
    }

    private static <A, V> Map<TopicPartitionReplica, CompletableFuture<V>> byBroker(
            Collection<TopicPartitionReplica> replicas,
            BiFunction<Integer, List<TopicPartitionReplica>, CompletableFuture<A>> ask,
            BiFunction<TopicPartitionReplica, A, V> read) {
        Map<TopicPartitionReplica, CompletableFuture<V>> results = new HashMap<>();
        replicas.stream().collect(groupingBy(TopicPartitionReplica::brokerId)).forEach((brokerId, own) -> {
            CompletableFuture<A> answer = ask.apply(brokerId, own);
            own.forEach(replica -> results.put(replica, answer.thenApply(all -> read.apply(replica, all))));
        });
        return results;
    }

    private static ReplicaLogDirInfo find(TopicPartitionReplica replica, Map<String, LogDirDescription> directories) {
        ReplicaLogDirInfo info = ReplicaLogDirInfo.NOWHERE;
        for (var directory : directories.entrySet()) {
            ReplicaInfo found = directory.getValue().replicaInfos().get(partitionOf(replica));
            info = found == null ? info : info.with(directory.getKey(), found);
        }
        return info;
    }

    private static AlterReplicaLogDirsRequest request(
            List<TopicPartitionReplica> replicas, Map<TopicPartitionReplica, String> wanted) {
        AlterReplicaLogDirsRequest request = new AlterReplicaLogDirsRequest();
        replicas.stream()
                .collect(groupingBy(
                        it -> requireNonNull(wanted.get(it)), mapping(ReplicaDirCalls::partitionOf, toList())))
                .forEach((path, partitions) -> request.dirs()
                        .add(new AlterReplicaLogDirsRequest.Directory()
                                .path(path)
                                .topics(ByTopic.group(
                                        partitions,
                                        TopicPartition::partition,
                                        (name, indexes) -> new AlterReplicaLogDirsRequest.Topic()
                                                .name(name)
                                                .partitions(indexes)))));
        return request;
    }

    private static Map<TopicPartition, ErrorCode> errorsIn(AlterReplicaLogDirsResponse response) {
        Map<TopicPartition, ErrorCode> errors = new HashMap<>();
        for (AlterReplicaLogDirsResponse.Topic topic : response.results()) {
            topic.partitions()
                    .forEach(it ->
                            errors.put(new TopicPartition(topic.topicName(), it.partitionIndex()), it.errorCode()));
        }
        return errors;
    }

    private static List<TopicPartition> partitionsOf(List<TopicPartitionReplica> replicas) {
        return replicas.stream().map(ReplicaDirCalls::partitionOf).toList();
    }

    private static TopicPartition partitionOf(TopicPartitionReplica replica) {
        return new TopicPartition(replica.topic(), replica.partition());
    }
}
