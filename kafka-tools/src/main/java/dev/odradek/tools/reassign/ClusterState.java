package dev.odradek.tools.reassign;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.DescribeConfigsOptions;
import dev.odradek.clients.admin.ListTopicsOptions;
import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.tools.cli.Answers;
import dev.odradek.tools.cli.MissingTopic;
import dev.odradek.tools.cli.ToolException;
import dev.odradek.tools.groups.Partitions;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The live brokers and all partitions, with their moves, in order. */
public record ClusterState(Map<Integer, Node> brokers, Map<TopicPartition, PartitionState> partitions) {
    private static final Duration BETWEEN_READINGS = Duration.ofMillis(200);
    private static final int BROKER_PATIENCE_MS = 8000;

    /**
     * Moves come from the controller, and replicas from any broker, which learns of a move's end a moment later. Within
     * that moment the old and the new replicas together would pass for the partition's own, and a plan would raise its
     * replication factor. So this reads until two readings agree about the partitions that both have.
     */
    public static ClusterState read(Admin admin) throws ExecutionException, InterruptedException {
        ClusterState earlier = readOnce(admin);
        while (true) {
            Thread.sleep(BETWEEN_READINGS.toMillis());
            ClusterState later = readOnce(admin);
            if (later.differingFrom(earlier.targets()).isEmpty()) {
                return later;
            }
            earlier = later;
        }
    }

    /** The first state that is as {@code expected}, or else the one after {@code patience}. */
    public static ClusterState await(Admin admin, Duration patience, Predicate<ClusterState> expected)
            throws ExecutionException, InterruptedException {
        Instant deadline = Instant.now().plus(patience);
        ClusterState state = readOnce(admin);
        while (!expected.test(state) && Instant.now().isBefore(deadline)) {
            Thread.sleep(BETWEEN_READINGS.toMillis());
            state = readOnce(admin);
        }
        return state;
    }

    public static Map<TopicPartition, PartitionReassignment> moves(Admin admin)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, PartitionReassignment> moves = new TreeMap<>(Partitions.ORDER);
        moves.putAll(admin.listPartitionReassignments().reassignments().get());
        return moves;
    }

    public static Map<Integer, Node> liveBrokers(Admin admin) throws ExecutionException, InterruptedException {
        Map<Integer, Node> brokers = new TreeMap<>();
        admin.describeCluster().nodes().get().forEach(node -> brokers.put(node.id(), node));
        return brokers;
    }

    /** Names a broker that is dead but still registered, before a request would wait a minute for it. */
    static void requireAnswering(Admin admin, Collection<Integer> ids) throws InterruptedException {
        List<ConfigResource> brokers = ids.stream().map(Throttle::broker).toList();
        var options = new DescribeConfigsOptions().timeoutMs(BROKER_PATIENCE_MS);
        Answers.await(admin.describeConfigs(brokers, options).values())
                .failures()
                .forEach((broker, failure) -> {
                    if (failure instanceof TimeoutException) {
                        throw new ToolException(
                                "Broker " + broker.name()
                                        + " is registered but does not answer. Start it, or wait for its session to expire.",
                                failure);
                    }
                });
    }

    private static ClusterState readOnce(Admin admin) throws ExecutionException, InterruptedException {
        Map<TopicPartition, PartitionReassignment> moves = moves(admin);
        Set<String> names = admin.listTopics(new ListTopicsOptions().listInternal(true))
                .names()
                .get();
        Answers<String, TopicDescription> topics =
                Answers.await(admin.describeTopics(names).topicNameValues());
        topics.ignoring(UnknownTopicOrPartitionException.class).require("Describing the topics");

        Map<TopicPartition, PartitionState> partitions = new TreeMap<>(Partitions.ORDER);
        for (TopicDescription topic : topics.values().values()) {
            for (TopicPartitionInfo partition : topic.partitions()) {
                TopicPartition name = new TopicPartition(topic.name(), partition.partition());
                partitions.put(name, PartitionState.of(partition, moves.get(name)));
            }
        }
        return new ClusterState(liveBrokers(admin), partitions);
    }

    /** The assignment once all moves under way have ended. */
    public Map<TopicPartition, List<Integer>> targets() {
        Map<TopicPartition, List<Integer>> targets = new LinkedHashMap<>();
        partitions.forEach((name, partition) -> targets.put(name, partition.target()));
        return targets;
    }

    public List<TopicPartition> where(Predicate<PartitionState> condition) {
        return partitions.keySet().stream()
                .filter(name -> condition.test(partition(name)))
                .toList();
    }

    /** The partitions of {@code assignment} that exist and are headed elsewhere. */
    public List<TopicPartition> differingFrom(Map<TopicPartition, List<Integer>> assignment) {
        return assignment.keySet().stream()
                .filter(name -> partitions.containsKey(name)
                        && !partition(name).target().equals(assignment.get(name)))
                .toList();
    }

    public PartitionState partition(TopicPartition name) {
        PartitionState partition = partitions.get(name);
        if (partition == null) {
            requireTopics(List.of(name.topic()));
            throw new ToolException("Partition " + name + " does not exist. The topic's last is " + name.topic() + "-"
                    + (assignmentOf(Set.of(name.topic())).size() - 1) + ".");
        }
        return partition;
    }

    public Set<String> topics() {
        return partitions.keySet().stream().map(TopicPartition::topic).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Of these topics, as it was before the moves under way. */
    Map<TopicPartition, List<Integer>> assignmentOf(Set<String> topics) {
        Map<TopicPartition, List<Integer>> assignment = new LinkedHashMap<>();
        partitions.forEach((name, partition) -> assignment.put(name, partition.origin()));
        assignment.keySet().removeIf(name -> !topics.contains(name.topic()));
        return assignment;
    }

    void requireTopics(Collection<String> names) {
        Set<String> known = topics();
        for (String name : names) {
            if (!known.contains(name)) {
                throw MissingTopic.among(known, name);
            }
        }
    }

    Node broker(int id) {
        Node broker = brokers.get(id);
        if (broker == null) {
            throw new ToolException("Unknown broker id " + id + ". The live brokers are " + brokers.keySet() + ".");
        }
        return broker;
    }
}
