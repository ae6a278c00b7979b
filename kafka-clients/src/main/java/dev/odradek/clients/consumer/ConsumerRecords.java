package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What one poll returned: for each partition, records in the order of their offsets. */
public final class ConsumerRecords<K, V> implements Iterable<ConsumerRecord<K, V>> {
    private final Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition;

    public ConsumerRecords(Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition) {
        this.byPartition = byPartition;
    }

    public static <K, V> ConsumerRecords<K, V> empty() {
        return new ConsumerRecords<>(Map.of());
    }

    public Set<TopicPartition> partitions() {
        return Collections.unmodifiableSet(byPartition.keySet());
    }

    public List<ConsumerRecord<K, V>> records(TopicPartition partition) {
        return Collections.unmodifiableList(byPartition.getOrDefault(partition, List.of()));
    }

    public Iterable<ConsumerRecord<K, V>> records(String topic) {
        return joined(partition -> partition.topic().equals(topic));
    }

    @Override
    public Iterator<ConsumerRecord<K, V>> iterator() {
        return joined(partition -> true).iterator();
    }

    private List<ConsumerRecord<K, V>> joined(Predicate<TopicPartition> wanted) {
        List<ConsumerRecord<K, V>> all = new ArrayList<>(count());
        byPartition.forEach((partition, records) -> {
            if (wanted.test(partition)) {
                all.addAll(records);
            }
        });
        return all;
    }

    public int count() {
        int count = 0;
        for (List<ConsumerRecord<K, V>> records : byPartition.values()) {
            count += records.size();
        }
        return count;
    }

    public boolean isEmpty() {
        return count() == 0;
    }
}
