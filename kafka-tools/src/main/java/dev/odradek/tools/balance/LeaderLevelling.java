package dev.odradek.tools.balance;

import dev.odradek.tools.balance.Draft.Broker;
import dev.odradek.tools.balance.Draft.Partition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * Levels preferred leaders by reordering replicas, which copies nothing. A leadership may be handed along a chain of
 * brokers, so the result is as level as the placement of the replicas allows.
 */
final class LeaderLevelling {
    /** How many partitions are compared to find the one whose topic gains most from a change of leader. */
    private static final int CHOICES = 32;

    /** For each leader and follower, the partitions that the one could hand to the other. */
    private final Map<Broker, Map<Broker, Set<Partition>>> shared = new HashMap<>();

    private final ToIntFunction<Broker> leaders;

    private LeaderLevelling(ToIntFunction<Broker> leaders) {
        this.leaders = leaders;
    }

    /** Partitions that move change anyway, so they are first used to level their own topics. */
    static void level(List<Partition> reorderable) {
        reorderable.stream()
                .filter(Partition::isChanged)
                .collect(Collectors.groupingBy(it -> it.name.topic()))
                .values()
                .forEach(ofTopic -> new LeaderLevelling(ofTopic.get(0)::topicLeadersOn).run(ofTopic));
        new LeaderLevelling(broker -> broker.leaderCount).run(reorderable);
    }

    private void run(List<Partition> partitions) {
        // By number, so that neighbours are of different topics.
        partitions.stream()
                .sorted(Comparator.comparingInt(it -> it.name.partition()))
                .forEach(this::list);
        List<Broker> brokers = partitions.stream()
                .flatMap(it -> it.replicas.stream())
                .distinct()
                .toList();
        Comparator<Broker> byLeaders = Comparator.comparingInt(leaders);
        List<Broker> givers = new ArrayList<>(brokers);
        while (!givers.isEmpty()) {
            Broker busiest = Collections.max(givers, byLeaders);
            if (!giveOne(busiest, leaders.applyAsInt(Collections.min(brokers, byLeaders)))) {
                givers.remove(busiest);
            }
        }
    }

    /** Searches breadth first for the broker with the fewest leaderships that a chain from {@code giver} reaches. */
    private boolean giveOne(Broker giver, int fewestOfAll) {
        Map<Broker, Broker> reachedFrom = new HashMap<>();
        Queue<Broker> frontier = new ArrayDeque<>(List.of(giver));
        Broker taker = giver;
        while (!frontier.isEmpty() && leaders.applyAsInt(taker) > fewestOfAll) {
            Broker leader = frontier.remove();
            for (Map.Entry<Broker, Set<Partition>> link : followersOf(leader).entrySet()) {
                Broker follower = link.getKey();
                if (!link.getValue().isEmpty() && reachedFrom.putIfAbsent(follower, leader) == null) {
                    frontier.add(follower);
                    taker = leaders.applyAsInt(follower) < leaders.applyAsInt(taker) ? follower : taker;
                }
            }
        }
        if (leaders.applyAsInt(giver) - leaders.applyAsInt(taker) < 2) {
            return false;
        }
        while (taker.id != giver.id) {
            Broker previous = reachedFrom.getOrDefault(taker, giver);
            handOver(previous, taker);
            taker = previous;
        }
        return true;
    }

    private void handOver(Broker from, Broker to) {
        Set<Partition> candidates = between(from, to);
        List<Partition> choices = candidates.stream().limit(CHOICES).toList();
        // They go to the back, so that the next choice is among others.
        choices.forEach(candidates::remove);
        candidates.addAll(choices);
        Partition chosen = Collections.max(
                choices, Comparator.comparingInt(it -> it.topicLeadersOn(from) - it.topicLeadersOn(to)));
        followersOf(from).values().forEach(partitions -> partitions.remove(chosen));
        chosen.prefer(to);
        list(chosen);
    }

    private void list(Partition partition) {
        partition.replicas.stream()
                .skip(1)
                .forEach(follower -> between(partition.leader(), follower).add(partition));
    }

    private Set<Partition> between(Broker leader, Broker follower) {
        return followersOf(leader).computeIfAbsent(follower, it -> new LinkedHashSet<>());
    }

    private Map<Broker, Set<Partition>> followersOf(Broker leader) {
        return shared.computeIfAbsent(leader, it -> new LinkedHashMap<>());
    }
}
