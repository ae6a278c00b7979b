package dev.odradek.server.zk;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What ZooKeeper holds under one topic name, apart from the states of its partitions.
 *
 * @param assignment null if the topic's znode is absent or malformed
 * @param version that znode's data version, or {@link #ABSENT}
 */
public record StoredTopic(
        String name,
        @Nullable TopicAssignment assignment,
        int version,
        Map<String, String> overrides,
        boolean markedForDeletion) {
    public static final int ABSENT = -1;
}
