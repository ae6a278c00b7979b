package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.Cluster;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** What the built-in assignors share: they need only the members in a fixed order, and the sizes of the topics. */
abstract class Assignor implements ConsumerPartitionAssignor {
    /** Static members first, by their lasting names, so that their partitions survive restarts. */
    private static final Comparator<Map.Entry<String, Subscription>> SERVING_ORDER = Comparator.comparing(
                    (Map.Entry<String, Subscription> member) ->
                            member.getValue().groupInstanceId().isEmpty())
            .thenComparing(member -> member.getValue().groupInstanceId().orElse(member.getKey()));

    /**
     * Passes partitions to {@code give}, each with the member that gets it.
     *
     * @param members in the order in which they are served
     * @param partitionCounts of the topics that exist and have a subscriber
     */
    abstract void shareOut(
            Map<String, Subscription> members,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give);

    @Override
    public GroupAssignment assign(Cluster metadata, GroupSubscription group) {
        Map<String, Subscription> members = new LinkedHashMap<>();
        group.groupSubscription().entrySet().stream()
                .sorted(SERVING_ORDER)
                .forEach(member -> members.put(member.getKey(), member.getValue()));
        SortedMap<String, Integer> partitionCounts = new TreeMap<>();
        Map<String, Assignment> shares = new LinkedHashMap<>();
        members.forEach((id, member) -> {
            shares.put(id, new Assignment(new ArrayList<>()));
            member.topics().forEach(topic -> partitionCounts.computeIfAbsent(topic, metadata::partitionCountForTopic));
        });
        shareOut(
                members,
                partitionCounts,
                (id, partition) -> requireNonNull(shares.get(id)).partitions().add(partition));
        return new GroupAssignment(shares);
    }

    /** The ids of a topic's subscribers, in the order of {@code members}. */
    static Map<String, Set<String>> subscribersByTopic(Map<String, Subscription> members) {
        Map<String, Set<String>> subscribers = new HashMap<>();
        members.forEach((id, member) -> member.topics()
                .forEach(topic -> subscribers
                        .computeIfAbsent(topic, name -> new LinkedHashSet<>())
                        .add(id)));
        return subscribers;
    }
}
