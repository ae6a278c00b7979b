package dev.odradek.server.controller;

import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The topics and partitions that are not at rest, so that looking after them costs nothing for the others. */
final class Census {
    final Set<Topic> deleting = new LinkedHashSet<>();
    final Set<Partition> moving = new LinkedHashSet<>();
    final Set<Partition> leaderless = new LinkedHashSet<>();

    /** Those that are led by another replica than the first, and are not moving. */
    final Set<Partition> displaced = new LinkedHashSet<>();

    void update(Partition partition) {
        boolean alive = !partition.topic.deleting;
        boolean isMoving = partition.placement.isMoving();
        int leader = partition.state.leader();
        boolean led = leader != LeaderAndIsr.NO_LEADER;
        file(moving, partition, alive && isMoving);
        file(leaderless, partition, alive && !led);
        file(displaced, partition, alive && led && !isMoving && leader != partition.preferredLeader());
    }

    void forget(Topic topic) {
        deleting.remove(topic);
        List.of(moving, leaderless, displaced).forEach(set -> topic.partitions.forEach(set::remove));
    }

    private static void file(Set<Partition> set, Partition partition, boolean belongs) {
        if (belongs) {
            set.add(partition);
        } else {
            set.remove(partition);
        }
    }
}
