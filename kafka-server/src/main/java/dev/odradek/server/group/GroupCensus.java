package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.coordinator.CoordinatorRuntime;
import dev.odradek.server.metrics.MetricName;
import dev.odradek.server.metrics.Metrics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/** What monitoring asks about the groups that this broker coordinates. A partition that is still loading has none. */
public final class GroupCensus {
    private static final MetricName.Group GROUPS =
            new MetricName.Group("kafka.coordinator.group", "GroupMetadataManager");
    private static final long PATIENCE_MS = 1000;

    private final CoordinatorRuntime<GroupShard> runtime;

    GroupCensus(CoordinatorRuntime<GroupShard> runtime) {
        this.runtime = runtime;
    }

    /** Reading one of these gauges waits for the coordinator's thread, and gives NaN if that takes too long. */
    public void report(Metrics metrics) {
        metrics.gauge(
                GROUPS.name("NumGroups", "Groups coordinated here."),
                () -> sum(shard -> shard.groupIds().size()));
        metrics.gauge(
                GROUPS.name("NumOffsets", "Committed offsets held here."),
                () -> sum(shard -> shard.offsets().groupIds().stream()
                        .mapToInt(id -> shard.offsets().of(id).size())
                        .sum()));
        for (String state : List.of("Empty", "PreparingRebalance", "CompletingRebalance", "Stable")) {
            metrics.gauge(
                    GROUPS.name("NumGroups" + state, "Groups in the state " + state + "."),
                    () -> sum(shard -> (int) shard.groupIds().stream()
                            .filter(id -> shard.status(id).stateName().equals(state))
                            .count()));
        }
    }

    /** By group. It fails if the coordinator takes too long. */
    public CompletableFuture<Map<String, Map<TopicPartition, Long>>> committedOffsets() {
        return runtime.askLoadedShards(shard -> copy(shard.offsets()))
                .thenApply(shards -> {
                    Map<String, Map<TopicPartition, Long>> all = new HashMap<>();
                    shards.forEach(all::putAll);
                    return all;
                })
                .orTimeout(PATIENCE_MS, TimeUnit.MILLISECONDS);
    }

    private static Map<String, Map<TopicPartition, Long>> copy(CommittedOffsets offsets) {
        Map<String, Map<TopicPartition, Long>> byGroup = new HashMap<>();
        for (String groupId : offsets.groupIds()) {
            Map<TopicPartition, Long> copy = new HashMap<>();
            offsets.of(groupId).forEach((partition, value) -> copy.put(partition, value.offset()));
            byGroup.put(groupId, copy);
        }
        return byGroup;
    }

    private Number sum(ToIntFunction<GroupShard> count) {
        return runtime.askLoadedShards(count::applyAsInt)
                .<Number>thenApply(
                        counts -> counts.stream().mapToInt(Integer::intValue).sum())
                .orTimeout(PATIENCE_MS, TimeUnit.MILLISECONDS)
                .exceptionally(failure -> Double.NaN)
                .join();
    }
}
