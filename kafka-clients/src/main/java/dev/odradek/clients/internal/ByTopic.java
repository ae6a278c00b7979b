package dev.odradek.clients.internal;

import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Requests list their partitions topic by topic. */
public final class ByTopic {
    private ByTopic() {}

    /** One {@code topicEntry} for each topic, made of the {@code partitionEntry} of each of its partitions. */
    public static <P, T> List<T> group(
            Collection<TopicPartition> partitions,
            Function<TopicPartition, P> partitionEntry,
            BiFunction<String, List<P>, T> topicEntry) {
        Map<String, List<P>> grouped = new LinkedHashMap<>();
        for (TopicPartition partition : partitions) {
            grouped.computeIfAbsent(partition.topic(), topic -> new ArrayList<>())
                    .add(partitionEntry.apply(partition));
        }
        List<T> topics = new ArrayList<>(grouped.size());
        grouped.forEach((topic, entries) -> topics.add(topicEntry.apply(topic, entries)));
        return topics;
    }

    /** The reverse, for entries that list bare partition numbers. */
    public static <T> List<TopicPartition> flatten(
            List<T> topics, Function<T, String> name, Function<T, List<Integer>> indexes) {
        return topics.stream()
                .flatMap(topic ->
                        indexes.apply(topic).stream().map(index -> new TopicPartition(name.apply(topic), index)))
                .toList();
    }
}
