package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.TopicPartition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.BiConsumer;

/** Cuts each topic into one run of partitions for each subscriber. The first subscribers get any that are left over. */
public class RangeAssignor extends Assignor {
    public static final String RANGE_ASSIGNOR_NAME = "range";

    @Override
    public String name() {
        return RANGE_ASSIGNOR_NAME;
    }

    @Override
    void shareOut(
            Map<String, Subscription> members,
            SortedMap<String, Integer> partitionCounts,
            BiConsumer<String, TopicPartition> give) {
        Map<String, Set<String>> subscribers = subscribersByTopic(members);
        partitionCounts.forEach((topic, count) -> {
            List<String> ids = List.copyOf(requireNonNull(subscribers.get(topic)));
            int next = 0;
            for (int i = 0; i < ids.size(); i++) {
                int end = next + count / ids.size() + (i < count % ids.size() ? 1 : 0);
                for (; next < end; next++) {
                    give.accept(ids.get(i), new TopicPartition(topic, next));
                }
            }
        });
    }
}
