package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/** Cuts each topic into one run of partitions for each subscriber. The first subscribers get any that are left over. */
public final class RangeAssignor extends Assignor {
    @Override
    public String name() {
        return "range";
    }

    @Override
    void assign(
            Map<String, Set<String>> subscriptions,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        partitionCounts.forEach((topic, count) -> {
            List<String> members = subscriptions.entrySet().stream()
                    .filter(member -> member.getValue().contains(topic))
                    .map(Map.Entry::getKey)
                    .toList();
            int next = 0;
            for (int i = 0; i < members.size(); i++) {
                int end = next + count / members.size() + (i < count % members.size() ? 1 : 0);
                for (; next < end; next++) {
                    give.accept(members.get(i), new TopicPartition(topic, next));
                }
            }
        });
    }
}
