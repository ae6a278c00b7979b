package dev.odradek.server.api;

import static dev.odradek.common.acl.AclOperation.DESCRIBE;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.protocol.message.DescribeLogDirsRequest;
import dev.odradek.protocol.message.DescribeLogDirsResponse;
import dev.odradek.server.auth.Permission;
import dev.odradek.server.log.DirectoryUsage;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.network.RequestContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

/** Shows this broker's log directories, the room on their disks, and the sizes of their replicas. */
public record DescribeLogDirsHandler(LogStore logs, Executor workers)
        implements ApiHandler<DescribeLogDirsRequest, DescribeLogDirsResponse> {
    @Override
    public ApiKey api() {
        return ApiKey.DESCRIBE_LOG_DIRS;
    }

    @Override
    public Permission permission(DescribeLogDirsRequest request, int version) {
        return Permission.onCluster(DESCRIBE);
    }

    @Override
    public CompletableFuture<DescribeLogDirsResponse> handle(DescribeLogDirsRequest request, RequestContext context) {
        Predicate<TopicPartition> wanted = wantedBy(request);
        return CompletableFuture.supplyAsync(
                () -> new DescribeLogDirsResponse()
                        .results(logs.usage().stream()
                                .map(usage -> describe(usage, wanted))
                                .toList()),
                workers);
    }

    private static Predicate<TopicPartition> wantedBy(DescribeLogDirsRequest request) {
        List<DescribeLogDirsRequest.Topic> topics = request.topics();
        if (topics == null) {
            return any -> true;
        }
        Set<TopicPartition> named = new HashSet<>();
        topics.forEach(topic ->
                topic.partitions().forEach(index -> named.add(new TopicPartition(topic.topic(), index))));
        return named::contains;
    }

    private static DescribeLogDirsResponse.Directory describe(DirectoryUsage usage, Predicate<TopicPartition> wanted) {
        Map<String, DescribeLogDirsResponse.Topic> topics = new TreeMap<>();
        usage.partitions().stream()
                .filter(held -> wanted.test(held.id()))
                .sorted(Comparator.comparingInt(held -> held.id().partition()))
                .forEach(held -> topics.computeIfAbsent(
                                held.id().topic(), name -> new DescribeLogDirsResponse.Topic().name(name))
                        .partitions()
                        .add(new DescribeLogDirsResponse.Partition()
                                .partitionIndex(held.id().partition())
                                .partitionSize(held.bytes())
                                .offsetLag(held.offsetLag())
                                .isFutureKey(held.isFuture())));
        return new DescribeLogDirsResponse.Directory()
                .errorCode(usage.online() ? ErrorCode.NONE : ErrorCode.KAFKA_STORAGE_ERROR)
                .logDir(usage.path().toAbsolutePath().toString())
                .topics(new ArrayList<>(topics.values()))
                .totalBytes(usage.totalBytes())
                .usableBytes(usage.usableBytes());
    }

    @Override
    public DescribeLogDirsResponse refuse(DescribeLogDirsRequest request, ErrorCode error, int version) {
        return new DescribeLogDirsResponse().errorCode(error);
    }
}
