package dev.odradek.clients.internal;

import dev.odradek.common.Cluster;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.MetadataResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One broker's answer about the cluster and some of its topics. Immutable. */
public record ClusterLayout(
        @Nullable String clusterId,
        @Nullable Node controller,
        Map<Integer, Node> brokers,
        Map<String, TopicLayout> topics) {
    static final ClusterLayout UNKNOWN = new ClusterLayout(null, null, Map.of(), Map.of());

    static ClusterLayout of(MetadataResponse response) {
        Map<Integer, Node> brokers = new TreeMap<>();
        for (MetadataResponse.Broker broker : response.brokers()) {
            brokers.put(broker.nodeId(), new Node(broker.nodeId(), broker.host(), broker.port(), broker.rack()));
        }
        Map<String, TopicLayout> topics = new HashMap<>();
        for (MetadataResponse.Topic topic : response.topics()) {
            TopicLayout layout = TopicLayout.of(topic, brokers);
            topics.put(layout.name(), layout);
        }
        return new ClusterLayout(response.clusterId(), brokers.get(response.controllerId()), brokers, topics);
    }

    /** Brokers learn of an election at different times, so this keeps whichever leader has the later epoch. */
    ClusterLayout notBehind(ClusterLayout earlier) {
        Map<String, TopicLayout> merged = new HashMap<>(topics);
        merged.replaceAll((name, topic) -> topic.notBehind(earlier.topic(name)));
        return new ClusterLayout(clusterId, controller, brokers, merged);
    }

    /** One that the answer does not mention comes back with an error and no partitions. */
    public TopicLayout topic(String name) {
        TopicLayout topic = topics.get(name);
        return topic != null
                ? topic
                : new TopicLayout(name, Uuid.ZERO_UUID, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, false, List.of(), 0);
    }

    public @Nullable PartitionLayout partition(TopicPartition id) {
        List<PartitionLayout> partitions = topic(id.topic()).partitions();
        return id.partition() >= 0 && id.partition() < partitions.size() ? partitions.get(id.partition()) : null;
    }

    /** As plug-ins see it. */
    public Cluster toCluster() {
        return new Cluster(
                clusterId,
                brokers.values(),
                topics.values().stream()
                        .flatMap(topic -> topic.toInfos().stream())
                        .toList(),
                Set.of(),
                topics.values().stream()
                        .filter(TopicLayout::internal)
                        .map(TopicLayout::name)
                        .collect(Collectors.toSet()),
                controller);
    }
}
