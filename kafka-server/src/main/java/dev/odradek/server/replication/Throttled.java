package dev.odradek.server.replication;

import dev.odradek.config.Settings;
import dev.odradek.server.config.TopicKeys;
import java.util.List;

/** In which roles a topic's settings put one replica under its broker's replication throttles. */
public record Throttled(boolean asLeader, boolean asFollower) {
    static Throttled of(Settings topic, int partition, int brokerId) {
        String pair = partition + ":" + brokerId;
        return new Throttled(
                names(topic.get(TopicKeys.LEADER_REPLICATION_THROTTLED_REPLICAS), pair),
                names(topic.get(TopicKeys.FOLLOWER_REPLICATION_THROTTLED_REPLICAS), pair));
    }

    private static boolean names(List<String> replicas, String pair) {
        return replicas.contains("*") || replicas.contains(pair);
    }
}
