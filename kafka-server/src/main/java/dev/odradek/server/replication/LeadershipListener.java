package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;

/** Hears of the partitions of one topic that this broker gains and loses. Calls come in order and must not block. */
public interface LeadershipListener {
    /** Also called, with no resignation before it, when the leader stays and its epoch rises. */
    void onElected(LedPartition partition);

    void onResigned(TopicPartition partition);
}
