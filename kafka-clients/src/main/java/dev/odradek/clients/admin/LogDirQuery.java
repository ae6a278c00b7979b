package dev.odradek.clients.admin;

import dev.odradek.clients.internal.ByTopic;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.DescribeLogDirsRequest;
import dev.odradek.protocol.message.DescribeLogDirsResponse;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call that asks brokers for their log directories. */
record LogDirQuery(ClusterLinks links, Deadline deadline) {
    Map<Integer, CompletableFuture<Map<String, LogDirDescription>>> describe(Collection<Integer> brokerIds) {
        Map<Integer, CompletableFuture<Map<String, LogDirDescription>>> results = new LinkedHashMap<>();
        brokerIds.forEach(brokerId -> results.computeIfAbsent(brokerId, id -> describe(id, null)));
        return results;
    }

    /** Null stands for all partitions. */
    CompletableFuture<Map<String, LogDirDescription>> describe(
            int brokerId, @Nullable List<TopicPartition> partitions) {
        DescribeLogDirsRequest request = new DescribeLogDirsRequest()
                .topics(
                        partitions == null
                                ? null
                                : ByTopic.group(
                                        partitions,
                                        TopicPartition::partition,
                                        (name, indexes) -> new DescribeLogDirsRequest.Topic()
                                                .topic(name)
                                                .partitions(indexes)));
        return links.loop()
                .retry("describing the log directories of broker " + brokerId, deadline, () -> ask(brokerId, request));
    }

    private CompletableFuture<Map<String, LogDirDescription>> ask(int brokerId, DescribeLogDirsRequest request) {
        return links.sendToBroker(String.valueOf(brokerId), request).thenApply(response -> {
            Errors.check(response.errorCode(), "Broker " + brokerId);
            Map<String, LogDirDescription> directories = new HashMap<>();
            response.results().forEach(directory -> directories.put(directory.logDir(), read(directory)));
            return directories;
        });
    }

    private static LogDirDescription read(DescribeLogDirsResponse.Directory directory) {
        Map<TopicPartition, ReplicaInfo> replicas = new HashMap<>();
        directory
                .topics()
                .forEach(topic -> topic.partitions()
                        .forEach(replica -> replicas.put(
                                new TopicPartition(topic.name(), replica.partitionIndex()),
                                new ReplicaInfo(replica.partitionSize(), replica.offsetLag(), replica.isFutureKey()))));
        return new LogDirDescription(
                directory.errorCode() == ErrorCode.NONE ? null : Errors.of(directory.errorCode(), directory.logDir()),
                replicas,
                ifKnown(directory.totalBytes()),
                ifKnown(directory.usableBytes()));
    }

    private static OptionalLong ifKnown(long bytes) {
        return bytes < 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
    }
}
