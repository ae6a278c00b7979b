package dev.odradek.tools.status;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ConsumerGroupListing;
import dev.odradek.clients.admin.ListConsumerGroupsResult;
import dev.odradek.clients.admin.ListOffsetsResult;
import dev.odradek.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.common.ConsumerGroupState;
import dev.odradek.common.KafkaFuture;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.status.ClusterStatus.GroupLag;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;

/** Finds the consumer groups whose committed offsets are behind the ends of their partitions. */
record LagSurvey(Admin admin, PartialAnswers answers, long maxLag) {
    /** Only the {@code reachable} partitions count, since asking about another would wait until the timeout. */
    List<GroupLag> take(ListConsumerGroupsResult listing, Collection<TopicPartition> reachable)
            throws ExecutionException, InterruptedException {
        listing.errors().get().forEach(failure -> answers.onFailure("groups", failure));
        Map<ConsumerGroupListing, KafkaFuture<Map<TopicPartition, OffsetAndMetadata>>> asked = new LinkedHashMap<>();
        for (ConsumerGroupListing group : listing.valid().get()) {
            asked.put(group, admin.listConsumerGroupOffsets(group.groupId()).partitionsToOffsetAndMetadata());
        }
        Map<ConsumerGroupListing, Map<TopicPartition, OffsetAndMetadata>> committed = answers.each("groups", asked);

        Set<TopicPartition> read = new HashSet<>();
        committed.values().forEach(offsets -> read.addAll(offsets.keySet()));
        Map<TopicPartition, ListOffsetsResultInfo> ends =
                ends(reachable.stream().filter(read::contains).toList());

        List<GroupLag> lagging = new ArrayList<>();
        committed.forEach((group, offsets) -> {
            Map<TopicPartition, Long> lags = lags(offsets, ends);
            long total = lags.values().stream().mapToLong(lag -> lag).sum();
            lags.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .ifPresent(worst -> lagging.add(new GroupLag(
                            group.groupId(),
                            group.state().orElse(ConsumerGroupState.UNKNOWN).toString(),
                            total,
                            worst.getKey().toString(),
                            total > maxLag)));
        });
        lagging.sort(Comparator.comparingLong(GroupLag::lag).reversed());
        return lagging;
    }

    private Map<TopicPartition, ListOffsetsResultInfo> ends(List<TopicPartition> partitions)
            throws InterruptedException {
        Map<TopicPartition, OffsetSpec> specs = new HashMap<>();
        partitions.forEach(partition -> specs.put(partition, OffsetSpec.latest()));
        ListOffsetsResult result = admin.listOffsets(specs);
        Map<TopicPartition, KafkaFuture<ListOffsetsResultInfo>> asked = new HashMap<>();
        partitions.forEach(partition -> asked.put(partition, result.partitionResult(partition)));
        return answers.each("end offsets", asked);
    }

    /** Of the partitions that have any. */
    private static Map<TopicPartition, Long> lags(
            Map<TopicPartition, OffsetAndMetadata> committed, Map<TopicPartition, ListOffsetsResultInfo> ends) {
        Map<TopicPartition, Long> lags = new HashMap<>();
        committed.forEach((partition, offset) -> {
            ListOffsetsResultInfo end = ends.get(partition);
            if (end != null && end.offset() > offset.offset()) {
                lags.put(partition, end.offset() - offset.offset());
            }
        });
        return lags;
    }
}
