package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.TopicPartition;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/** Deals the partitions of all topics out in turn, passing over members that do not subscribe to the topic. */
public class RoundRobinAssignor extends Assignor {
    public static final String ROUNDROBIN_ASSIGNOR_NAME = "roundrobin";

    @Override
    public String name() {
        return ROUNDROBIN_ASSIGNOR_NAME;
    }

    @Override
    void shareOut(
            Map<String, Subscription> members,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        Map<String, Set<String>> subscribers = subscribersByTopic(members);
        Deque<String> turns = new ArrayDeque<>(members.keySet());
        partitionCounts.forEach((topic, count) -> {
            for (int partition = 0; partition < count; ) {
                String id = turns.remove();
                turns.add(id);
                if (requireNonNull(subscribers.get(topic)).contains(id)) {
                    give.accept(id, new TopicPartition(topic, partition++));
                }
            }
        });
    }
}
