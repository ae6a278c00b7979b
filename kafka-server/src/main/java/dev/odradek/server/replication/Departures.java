package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The replicas that most recently moved off this broker. An order that timed out and was sent again can still arrive
 * after the deletion, and would bring the replica back with an empty log, even as a leader. Not thread-safe.
 */
final class Departures {
    private static final int REMEMBERED = 10_000;

    private record Departure(Uuid topicId, int leaderEpoch) {}

    /** The oldest first. */
    private final Map<TopicPartition, Departure> latest = new LinkedHashMap<>();

    void note(TopicPartition id, Uuid topicId, int leaderEpoch) {
        latest.remove(id);
        latest.put(id, new Departure(topicId, leaderEpoch));
        if (latest.size() > REMEMBERED) {
            latest.remove(latest.keySet().iterator().next());
        }
    }

    boolean outdate(Assignment assignment) {
        Departure departure = latest.get(assignment.id());
        return departure != null
                && departure.topicId.equals(assignment.topicId())
                && assignment.state().leaderEpoch() < departure.leaderEpoch;
    }
}
