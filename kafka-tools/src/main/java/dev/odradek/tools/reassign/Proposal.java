package dev.odradek.tools.reassign;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.server.controller.ReplicaPlacement;
import dev.odradek.tools.cli.ToolException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code --generate}: places topics on the given brokers as the controller would place them if they were new. */
public final class Proposal {
    private final ClusterState cluster;
    private final List<Node> brokers;
    private final boolean rackAware;
    private final Map<Integer, Integer> leaderships = new HashMap<>();
    private final Map<Integer, Integer> replicas = new HashMap<>();

    public Proposal(ClusterState cluster, Set<Integer> brokerIds, boolean rackAware) {
        this.cluster = cluster;
        this.brokers = brokerIds.stream().map(cluster::broker).toList();
        this.rackAware = rackAware;
        List<Integer> rackless =
                brokers.stream().filter(it -> !it.hasRack()).map(Node::id).toList();
        if (rackAware && !rackless.isEmpty() && rackless.size() < brokers.size()) {
            throw new ToolException("Not all brokers have rack information: " + rackless
                    + " lack it. Set their broker.rack, or add --disable-rack-aware.");
        }
    }

    /** Without a {@code factor}, each topic keeps its number of replicas. */
    public void print(PrintWriter out, Set<String> topics, @Nullable Integer factor) {
        cluster.requireTopics(topics);
        Map<String, List<List<Integer>>> moving = new LinkedHashMap<>();
        cluster.targets().forEach((name, ids) -> {
            if (topics.contains(name.topic())) {
                moving.computeIfAbsent(name.topic(), it -> new ArrayList<>()).add(ids);
            } else {
                count(ids);
            }
        });
        Map<TopicPartition, List<Integer>> proposed = new HashMap<>();
        moving.forEach((topic, partitions) -> {
            List<List<Integer>> placed = place(
                    topic,
                    partitions.size(),
                    factor != null ? factor : partitions.get(0).size());
            for (int i = 0; i < placed.size(); i++) {
                proposed.put(new TopicPartition(topic, i), placed.get(i));
                count(placed.get(i));
            }
        });
        out.println("Current partition replica assignment");
        out.println(MoveFiles.format(cluster.assignmentOf(topics)));
        out.println();
        out.println("Proposed partition reassignment configuration");
        out.println(MoveFiles.format(proposed));
    }

    private List<List<Integer>> place(String topic, int partitions, int factor) {
        if (factor > brokers.size()) {
            throw new ToolException("Topic '" + topic + "' needs " + factor + " brokers for its replicas, and"
                    + " --broker-list names " + brokers.size() + ". Name more, or lower --replication-factor.");
        }
        List<ReplicaPlacement.Candidate> candidates = brokers.stream()
                .map(it -> new ReplicaPlacement.Candidate(
                        it.id(),
                        rackAware ? it.rack() : null,
                        leaderships.getOrDefault(it.id(), 0),
                        replicas.getOrDefault(it.id(), 0)))
                .toList();
        return ReplicaPlacement.place(candidates, List.of(), partitions, factor);
    }

    private void count(List<Integer> ids) {
        leaderships.merge(ids.get(0), 1, Integer::sum);
        ids.forEach(id -> replicas.merge(id, 1, Integer::sum));
    }
}
