package dev.odradek.server.group;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.MetadataCache;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The partitions that this broker last saw deleted, for a shard that it takes over from a coordinator which did not
 * get to erase their offsets. Absence from the view is no proof alone: a starting cluster announces topics in parts.
 * Thread-safe.
 */
final class DeletedPartitions {
    private static final int MAX_REMEMBERED = 50_000;

    private final MetadataCache metadata;
    private final Set<TopicPartition> oldestFirst = new LinkedHashSet<>();

    DeletedPartitions(MetadataCache metadata) {
        this.metadata = metadata;
    }

    synchronized void add(Set<TopicPartition> deleted) {
        oldestFirst.addAll(deleted);
        while (oldestFirst.size() > MAX_REMEMBERED) {
            oldestFirst.remove(oldestFirst.iterator().next());
        }
    }

    /** Whether it was deleted, and has not been created again. */
    boolean isGone(TopicPartition partition) {
        return metadata.view().partition(partition) == null && wasDeleted(partition);
    }

    private synchronized boolean wasDeleted(TopicPartition partition) {
        return oldestFirst.contains(partition);
    }
}
