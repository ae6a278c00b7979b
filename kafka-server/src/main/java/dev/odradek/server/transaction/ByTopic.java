package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;

/** Groups partitions as messages list them. */
final class ByTopic {
    private ByTopic() {}

    static <T> List<T> list(Collection<TopicPartition> partitions, BiFunction<String, List<Integer>, T> entry) {
        Map<String, List<Integer>> indexes = new TreeMap<>();
        for (TopicPartition partition : partitions) {
            indexes.computeIfAbsent(partition.topic(), topic -> new ArrayList<>())
                    .add(partition.partition());
        }
        List<T> entries = new ArrayList<>(indexes.size());
        indexes.forEach((topic, ofTopic) -> {
            ofTopic.sort(null);
            entries.add(entry.apply(topic, ofTopic));
        });
        return entries;
    }
}
