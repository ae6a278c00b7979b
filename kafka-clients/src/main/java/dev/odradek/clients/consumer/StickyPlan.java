package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.common.TopicPartition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The most even assignment that the subscriptions allow, reached from the present one.
 *
 * <p>An assignment is the most even exactly when no chain of members, each passing one partition to the next, leads
 * from a member to one with at least two fewer. Chains of partitions that had no owner are used up first. So owners
 * lose nothing unless balance demands it, and the second round of a cooperative rebalance starts no third.
 */
final class StickyPlan {
    private static final Comparator<Member> BY_LOAD = Comparator.comparingInt(member -> member.load);

    private static final class Member {
        final String id;

        /** By topic: the partitions that it owned before, and those that it is to gain. No queue is empty. */
        final Map<String, Deque<TopicPartition>> kept = new TreeMap<>();

        final Map<String, Deque<TopicPartition>> gained = new TreeMap<>();
        int load;

        Member(String id) {
            this.id = id;
        }

        void add(Map<String, Deque<TopicPartition>> to, TopicPartition partition) {
            to.computeIfAbsent(partition.topic(), topic -> new ArrayDeque<>()).add(partition);
            load++;
        }

        TopicPartition remove(String topic) {
            Map<String, Deque<TopicPartition>> from = gained.containsKey(topic) ? gained : kept;
            Deque<TopicPartition> partitions = requireNonNull(from.get(topic));
            if (partitions.size() == 1) {
                from.remove(topic);
            }
            load--;
            return partitions.removeLast();
        }

        /** Those of which it has most come first, which spreads each topic over the group. */
        List<String> topicsToPass(boolean keptToo) {
            return (keptToo ? Stream.of(gained, kept) : Stream.of(gained))
                    .flatMap(held -> held.entrySet().stream()
                            .sorted(Comparator.comparingInt(
                                    topic -> -topic.getValue().size())))
                    .map(Map.Entry::getKey)
                    .toList();
        }
    }

    /** The end of a chain: {@code member} would get a partition of {@code topic} from the link before. */
    private record Link(
            Member member, String topic, @Nullable Link before) {}

    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, List<Member>> subscribers = new HashMap<>();

    StickyPlan(
            Map<String, Subscription> subscriptions,
            SortedMap<String, Integer> partitionCounts,
            Map<TopicPartition, Optional<String>> owners) {
        subscriptions.keySet().forEach(id -> members.put(id, new Member(id)));
        Map<String, Set<String>> subscriberIds = Assignor.subscribersByTopic(subscriptions);
        List<TopicPartition> ownerless = new ArrayList<>();
        partitionCounts.forEach((topic, count) -> {
            Set<String> ids = requireNonNull(subscriberIds.get(topic));
            subscribers.put(topic, ids.stream().map(members::get).toList());
            for (int index = 0; index < count; index++) {
                TopicPartition partition = new TopicPartition(topic, index);
                owners.getOrDefault(partition, Optional.empty())
                        .filter(ids::contains)
                        .map(members::get)
                        .ifPresentOrElse(owner -> owner.add(owner.kept, partition), () -> ownerless.add(partition));
            }
        });
        ownerless.sort(Comparator.comparingInt(
                partition -> subscribersOf(partition.topic()).size()));
        for (TopicPartition partition : ownerless) {
            Member lightest = Collections.min(subscribersOf(partition.topic()), BY_LOAD);
            lightest.add(lightest.gained, partition);
        }
        even(false);
        even(true);
    }

    void forEach(BiConsumer<String, TopicPartition> give) {
        for (Member member : members.values()) {
            Stream.concat(member.kept.values().stream(), member.gained.values().stream())
                    .flatMap(Deque::stream)
                    .forEach(partition -> give.accept(member.id, partition));
        }
    }

    private List<Member> subscribersOf(String topic) {
        return requireNonNull(subscribers.get(topic));
    }

    private void even(boolean keptToo) {
        for (Link end = findChain(keptToo); end != null; end = findChain(keptToo)) {
            for (Link link = end; link.before != null; link = link.before) {
                link.member.add(link.member.gained, link.before.member.remove(link.topic));
            }
        }
    }

    /** What led nowhere from a heavy member leads nowhere from a lighter one, so the searches share what they saw. */
    private @Nullable Link findChain(boolean keptToo) {
        Set<Member> seenMembers = new HashSet<>();
        Set<String> seenTopics = new HashSet<>();
        for (Member start : members.values().stream().sorted(BY_LOAD.reversed()).toList()) {
            Queue<Link> ends = new ArrayDeque<>();
            if (seenMembers.add(start)) {
                ends.add(new Link(start, "", null));
            }
            for (Link end = ends.poll(); end != null; end = ends.poll()) {
                for (String topic : end.member.topicsToPass(keptToo)) {
                    if (!seenTopics.add(topic)) {
                        continue;
                    }
                    Member lightest = Collections.min(subscribersOf(topic), BY_LOAD);
                    if (lightest.load <= start.load - 2) {
                        return new Link(lightest, topic, end);
                    }
                    for (Member next : subscribersOf(topic)) {
                        if (seenMembers.add(next)) {
                            ends.add(new Link(next, topic, end));
                        }
                    }
                }
            }
        }
        return null;
    }
}
