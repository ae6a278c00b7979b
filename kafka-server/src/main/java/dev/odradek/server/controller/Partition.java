package dev.odradek.server.controller;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.List;
import java.util.stream.Stream;

/** The controller's record of a partition. */
final class Partition {
    /** Stands for a missing state znode. Its successor has both epochs at 0. */
    static final LeaderAndIsr NEVER_LED = new LeaderAndIsr(LeaderAndIsr.NO_LEADER, -1, List.of(), -1);

    final Topic topic;
    final TopicPartition id;

    /** Changed only through {@link Topics#place}, which keeps the indexes. */
    Placement placement;

    /** The replicas have been the same since this leader epoch. */
    int placedInLeaderEpoch = NEVER_LED.leaderEpoch();

    LeaderAndIsr state = NEVER_LED;

    /** Its state znode is malformed. Without the ISR and the epoch no election is safe, so it is left alone. */
    boolean unreadable;

    /** The live brokers whose replica lies in a log directory that is offline. */
    private List<Integer> failedDisks = List.of();

    Partition(Topic topic, int index, Placement placement) {
        this.topic = topic;
        this.id = new TopicPartition(topic.name, index);
        this.placement = placement;
    }

    List<Integer> replicas() {
        return placement.replicas();
    }

    int preferredLeader() {
        return replicas().get(0);
    }

    boolean hasDiskOn(int brokerId) {
        return !failedDisks.contains(brokerId);
    }

    void noteFailedDisk(int brokerId) {
        failedDisks = Stream.concat(failedDisks.stream(), Stream.of(brokerId)).toList();
    }

    void forgetFailedDisk(int brokerId) {
        if (!hasDiskOn(brokerId)) {
            failedDisks = failedDisks.stream().filter(id -> id != brokerId).toList();
        }
    }

    /** Whether its replicas should be running. */
    boolean isInService() {
        return state.partitionEpoch() >= 0 && !topic.deleting;
    }
}
