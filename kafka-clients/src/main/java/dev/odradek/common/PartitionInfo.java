package dev.odradek.common;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Where a partition lives, as producers and consumers report it. */
public final class PartitionInfo {
    private final String topic;
    private final int partition;
    private final @Nullable Node leader;
    private final Node[] replicas;
    private final Node[] inSyncReplicas;
    private final Node[] offlineReplicas;

    public PartitionInfo(String topic, int partition, @Nullable Node leader, Node[] replicas, Node[] inSyncReplicas) {
        this(topic, partition, leader, replicas, inSyncReplicas, new Node[0]);
    }

    public PartitionInfo(
            String topic,
            int partition,
            @Nullable Node leader,
            Node[] replicas,
            Node[] inSyncReplicas,
            Node[] offlineReplicas) {
        this.topic = topic;
        this.partition = partition;
        this.leader = leader;
        this.replicas = replicas;
        this.inSyncReplicas = inSyncReplicas;
        this.offlineReplicas = offlineReplicas;
    }

    public String topic() {
        return topic;
    }

    public int partition() {
        return partition;
    }

    /** Null while the partition has no leader. */
    public @Nullable Node leader() {
        return leader;
    }

    public Node[] replicas() {
        return replicas;
    }

    public Node[] inSyncReplicas() {
        return inSyncReplicas;
    }

    public Node[] offlineReplicas() {
        return offlineReplicas;
    }

    @Override
    public String toString() {
        return "Partition(topic = %s, partition = %s, leader = %s, replicas = %s, isr = %s, offlineReplicas = %s)"
                .formatted(
                        topic,
                        partition,
                        leader == null ? "none" : leader.id(),
                        ids(replicas),
                        ids(inSyncReplicas),
                        ids(offlineReplicas));
    }

    private static String ids(Node[] nodes) {
        return Arrays.stream(nodes).map(Node::idString).collect(Collectors.joining(",", "[", "]"));
    }
}
