package dev.odradek.server.controller;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.List;

/** The controller's record of a partition. */
final class Partition {
    /** Stands for a missing state znode. Its successor has both epochs at 0. */
    static final LeaderAndIsr NEVER_LED = new LeaderAndIsr(LeaderAndIsr.NO_LEADER, -1, List.of(), -1);

    final Topic topic;
    final TopicPartition id;
    final List<Integer> replicas;
    LeaderAndIsr state = NEVER_LED;

    /** Its state znode is malformed. Without the ISR and the epoch no election is safe, so it is left alone. */
    boolean unreadable;

    Partition(Topic topic, int index, List<Integer> replicas) {
        this.topic = topic;
        this.id = new TopicPartition(topic.name, index);
        this.replicas = replicas;
    }

    /** Whether its replicas should be running. */
    boolean isInService() {
        return state.partitionEpoch() >= 0 && !topic.deleting;
    }
}
