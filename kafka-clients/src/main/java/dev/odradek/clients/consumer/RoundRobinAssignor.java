package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/** Deals the partitions of all topics out in turn, passing over members that do not subscribe to the topic. */
public final class RoundRobinAssignor extends Assignor {
    @Override
    public String name() {
        return "roundrobin";
    }

    @Override
    void assign(
            Map<String, Set<String>> subscriptions,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        Deque<Map.Entry<String, Set<String>>> turns = new ArrayDeque<>(subscriptions.entrySet());
        partitionCounts.forEach((topic, count) -> {
            boolean wanted = subscriptions.values().stream().anyMatch(topics -> topics.contains(topic));
            for (int partition = 0; wanted && partition < count; ) {
                Map.Entry<String, Set<String>> member = turns.remove();
                turns.add(member);
                if (member.getValue().contains(topic)) {
                    give.accept(member.getKey(), new TopicPartition(topic, partition++));
                }
            }
        });
    }
}
