package dev.odradek.clients.consumer;

import dev.odradek.common.TopicPartition;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;

/** What one poll returned: for each partition, records in the order of their offsets. */
public class ConsumerRecords<K, V> implements Iterable<ConsumerRecord<K, V>> {
    public static final ConsumerRecords<Object, Object> EMPTY = empty();

    private final Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition;
    private final Map<TopicPartition, OffsetAndMetadata> nextOffsets;

    /** The next offsets are those after each partition's last record. */
    public ConsumerRecords(Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition) {
        this(byPartition, new HashMap<>());
        byPartition.forEach((partition, records) -> {
            if (!records.isEmpty()) {
                ConsumerRecord<K, V> last = records.get(records.size() - 1);
                nextOffsets.put(partition, new OffsetAndMetadata(last.offset() + 1, last.leaderEpoch(), ""));
            }
        });
    }

    public ConsumerRecords(
            Map<TopicPartition, List<ConsumerRecord<K, V>>> byPartition,
            Map<TopicPartition, OffsetAndMetadata> nextOffsets) {
        this.byPartition = byPartition;
        this.nextOffsets = nextOffsets;
    }

    public static <K, V> ConsumerRecords<K, V> empty() {
        return new ConsumerRecords<>(Map.of(), Map.of());
    }

    public Set<TopicPartition> partitions() {
        return Collections.unmodifiableSet(byPartition.keySet());
    }

    /** What to commit once these records are dealt with. */
    public Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
        return Collections.unmodifiableMap(nextOffsets);
    }

    public List<ConsumerRecord<K, V>> records(TopicPartition partition) {
        return Collections.unmodifiableList(byPartition.getOrDefault(partition, List.of()));
    }

    public Iterable<ConsumerRecord<K, V>> records(String topic) {
        return byPartition.entrySet().stream()
                .filter(partition -> partition.getKey().topic().equals(topic))
                .flatMap(partition -> partition.getValue().stream())
                .toList();
    }

    @Override
    public Iterator<ConsumerRecord<K, V>> iterator() {
        Iterator<List<ConsumerRecord<K, V>>> lists = byPartition.values().iterator();
        return new Iterator<>() {
            private Iterator<ConsumerRecord<K, V>> records = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!records.hasNext() && lists.hasNext()) {
                    records = lists.next().iterator();
                }
                return records.hasNext();
            }

            @Override
            public ConsumerRecord<K, V> next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return records.next();
            }
        };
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
