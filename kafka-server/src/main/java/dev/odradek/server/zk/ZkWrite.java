package dev.odradek.server.zk;

import dev.odradek.common.TopicPartition;
import dev.odradek.server.metadata.LeaderAndIsr;
import java.util.Map;

/** A change that the controller makes in ZooKeeper. Each is atomic, except {@link RemoveTopic}. */
public sealed interface ZkWrite {
    record CreateTopic(String topic, TopicAssignment assignment, Map<String, String> overrides) implements ZkWrite {}

    record UpdateTopic(String topic, TopicAssignment assignment, int expectedVersion) implements ZkWrite {}

    /** Creates the node if the partition epoch is 0, and otherwise expects it at the epoch before. */
    record SetState(TopicPartition partition, LeaderAndIsr state) implements ZkWrite {}

    record MarkForDeletion(String topic) implements ZkWrite {}

    record RemoveDeletionMark(String topic) implements ZkWrite {}

    /** Removes the states first. The topic, its overrides and its deletion mark go last, together. */
    record RemoveTopic(String topic) implements ZkWrite {}

    record RemoveLogDirEvent(String name) implements ZkWrite {}

    record ReserveProducerIds(int brokerId, long firstId, long lastId, int expectedVersion) implements ZkWrite {}
}
