package dev.odradek.common;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The brokers, and the topics that a client uses, at one moment. Immutable. */
public final class Cluster {
    private final ClusterResource resource;
    private final List<Node> nodes;
    private final Set<String> unauthorizedTopics;
    private final Set<String> internalTopics;
    private final @Nullable Node controller;
    private final Map<TopicPartition, PartitionInfo> partitions = new HashMap<>();
    private final Map<String, List<PartitionInfo>> byTopic;
    private final Map<String, List<PartitionInfo>> availableByTopic;

    public Cluster(
            @Nullable String clusterId,
            Collection<Node> nodes,
            Collection<PartitionInfo> partitions,
            Set<String> unauthorizedTopics,
            Set<String> internalTopics) {
        this(clusterId, nodes, partitions, unauthorizedTopics, internalTopics, null);
    }

    public Cluster(
            @Nullable String clusterId,
            Collection<Node> nodes,
            Collection<PartitionInfo> partitions,
            Set<String> unauthorizedTopics,
            Set<String> internalTopics,
            @Nullable Node controller) {
        this.resource = new ClusterResource(clusterId);
        this.nodes = List.copyOf(nodes);
        this.unauthorizedTopics = Set.copyOf(unauthorizedTopics);
        this.internalTopics = Set.copyOf(internalTopics);
        this.controller = controller;
        partitions.forEach(info -> this.partitions.put(new TopicPartition(info.topic(), info.partition()), info));
        this.byTopic = byTopic(partitions);
        this.availableByTopic = byTopic(
                partitions.stream().filter(info -> info.leader() != null).toList());
    }

    private static Map<String, List<PartitionInfo>> byTopic(Collection<PartitionInfo> partitions) {
        return Map.copyOf(partitions.stream()
                .collect(Collectors.groupingBy(PartitionInfo::topic, Collectors.toUnmodifiableList())));
    }

    public static Cluster empty() {
        return new Cluster(null, List.of(), List.of(), Set.of(), Set.of());
    }

    public ClusterResource clusterResource() {
        return resource;
    }

    public List<Node> nodes() {
        return nodes;
    }

    public @Nullable Node nodeById(int id) {
        return nodes.stream().filter(node -> node.id() == id).findAny().orElse(null);
    }

    public @Nullable Node controller() {
        return controller;
    }

    public Set<String> topics() {
        return byTopic.keySet();
    }

    public Set<String> unauthorizedTopics() {
        return unauthorizedTopics;
    }

    public Set<String> internalTopics() {
        return internalTopics;
    }

    public @Nullable PartitionInfo partition(TopicPartition partition) {
        return partitions.get(partition);
    }

    public @Nullable Node leaderFor(TopicPartition partition) {
        PartitionInfo info = partition(partition);
        return info == null ? null : info.leader();
    }

    public List<PartitionInfo> partitionsForTopic(String topic) {
        return byTopic.getOrDefault(topic, List.of());
    }

    /** Those that have a leader. */
    public List<PartitionInfo> availablePartitionsForTopic(String topic) {
        return availableByTopic.getOrDefault(topic, List.of());
    }

    public @Nullable Integer partitionCountForTopic(String topic) {
        return byTopic.containsKey(topic) ? partitionsForTopic(topic).size() : null;
    }

    /** Those that the broker leads. */
    public List<PartitionInfo> partitionsForNode(int id) {
        return partitions.values().stream()
                .filter(info -> {
                    Node leader = info.leader();
                    return leader != null && leader.id() == id;
                })
                .toList();
    }

    @Override
    public String toString() {
        return "Cluster(id = %s, nodes = %s, partitions = %s, controller = %s)"
                .formatted(resource.clusterId(), nodes, partitions.values(), controller);
    }
}
