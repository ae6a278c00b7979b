package dev.odradek.clients.internal;

import dev.odradek.common.Node;
import dev.odradek.common.PartitionInfo;
import dev.odradek.protocol.message.MetadataResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where one partition lives. A replica whose broker is down is a {@link Node} with only an id. */
public record PartitionLayout(
        int index, @Nullable Node leader, int leaderEpoch, List<Node> replicas, List<Node> isr, List<Node> offline) {
    static PartitionLayout of(MetadataResponse.Partition partition, Map<Integer, Node> brokers) {
        return new PartitionLayout(
                partition.partitionIndex(),
                brokers.get(partition.leaderId()),
                partition.leaderEpoch(),
                nodes(partition.replicaNodes(), brokers),
                nodes(partition.isrNodes(), brokers),
                nodes(partition.offlineReplicas(), brokers));
    }

    private static List<Node> nodes(List<Integer> ids, Map<Integer, Node> brokers) {
        List<Node> nodes = new ArrayList<>(ids.size());
        for (int id : ids) {
            Node live = brokers.get(id);
            nodes.add(live != null ? live : new Node(id, "", -1));
        }
        return Collections.unmodifiableList(nodes);
    }

    PartitionInfo toInfo(String topic) {
        return new PartitionInfo(
                topic,
                index,
                leader,
                replicas.toArray(Node[]::new),
                isr.toArray(Node[]::new),
                offline.toArray(Node[]::new));
    }
}
