package dev.odradek.tools.reassign;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.AlterConfigOp;
import dev.odradek.clients.admin.AlterConfigOp.OpType;
import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.ConfigEntry.ConfigSource;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.errors.UnknownTopicOrPartitionException;
import dev.odradek.tools.cli.Answers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The settings that slow moves down: on a topic, which replicas are throttled, and on a broker, to what rate. It
 * remembers what it replaced, so that it can be taken back.
 */
public final class Throttle {
    public static final long NONE = -1;

    private static final String LEADER_REPLICAS = "leader.replication.throttled.replicas";
    private static final String FOLLOWER_REPLICAS = "follower.replication.throttled.replicas";
    private static final String LEADER_RATE = "leader.replication.throttled.rate";
    private static final String FOLLOWER_RATE = "follower.replication.throttled.rate";
    private static final String DIRECTORY_RATE = "replica.alter.log.dirs.io.max.bytes.per.second";
    private static final List<String> LISTS = List.of(LEADER_REPLICAS, FOLLOWER_REPLICAS);
    private static final String EVERY_REPLICA = "*";

    private final Admin admin;
    private final Map<ConfigResource, Collection<AlterConfigOp>> undo = new HashMap<>();

    public Throttle(Admin admin) {
        this.admin = admin;
    }

    /**
     * Throttles the moves to {@code targets} and those under way. The lists go first, since a controller that ends a
     * move takes away the rates that no list needs.
     */
    void limitCopies(ClusterState cluster, Map<TopicPartition, List<Integer>> targets, long bytesPerSecond)
            throws InterruptedException {
        Map<ConfigResource, Map<String, List<String>>> lists = new HashMap<>();
        Set<Integer> brokers = new TreeSet<>();
        cluster.partitions().forEach((name, partition) -> {
            List<Integer> newcomers = partition.newcomersAmong(targets.getOrDefault(name, partition.target()));
            if (!newcomers.isEmpty()) {
                Map<String, List<String>> ofTopic = lists.computeIfAbsent(topic(name.topic()), it -> new HashMap<>());
                Map.of(LEADER_REPLICAS, partition.origin(), FOLLOWER_REPLICAS, newcomers)
                        .forEach((key, ids) -> {
                            List<String> list = ofTopic.computeIfAbsent(key, it -> new ArrayList<>());
                            ids.forEach(id -> list.add(name.partition() + ":" + id));
                            brokers.addAll(ids);
                        });
            }
        });
        brokers.retainAll(cluster.brokers().keySet());
        set(lists);
        setRates(brokers, List.of(LEADER_RATE, FOLLOWER_RATE), bytesPerSecond);
    }

    void limitDirectoryMoves(Set<Integer> brokers, long bytesPerSecond) throws InterruptedException {
        setRates(brokers, List.of(DIRECTORY_RATE), bytesPerSecond);
    }

    /** Restores what was there before, except for what the moves of {@code startedTopics} need. */
    void takeBack(Set<String> startedTopics) throws InterruptedException {
        undo.keySet()
                .removeIf(resource -> resource.type() == ConfigResource.Type.TOPIC
                        ? startedTopics.contains(resource.name())
                        : !startedTopics.isEmpty());
        alter(undo, "Taking back the throttle");
    }

    void clearTopics(Collection<String> topics) throws InterruptedException {
        delete(topics.stream().map(Throttle::topic).toList(), LISTS);
    }

    void clearBrokers(Collection<Integer> brokers) throws InterruptedException {
        delete(brokers.stream().map(Throttle::broker).toList(), List.of(LEADER_RATE, FOLLOWER_RATE, DIRECTORY_RATE));
    }

    /**
     * Removes the lists and rates of moves that have ended, whichever run set them. A topic that throttles every replica
     * does so for good: it keeps that, and the brokers keep their rates for it.
     */
    public void clearAfterMoves(ClusterState cluster) throws InterruptedException {
        Map<ConfigResource, Collection<AlterConfigOp>> deletions = new HashMap<>();
        boolean ratesNeeded = false;
        for (Map.Entry<ConfigResource, Config> topic : describe(
                        cluster.topics().stream().map(Throttle::topic).toList())
                .entrySet()) {
            for (String key : LISTS) {
                ConfigEntry list = topic.getValue().get(key);
                if (throttlesEveryReplica(topic.getValue(), key)) {
                    ratesNeeded = true;
                } else if (list != null && isOwn(list)) {
                    deletions
                            .computeIfAbsent(topic.getKey(), it -> new ArrayList<>())
                            .add(deletion(key));
                }
            }
        }
        if (!ratesNeeded) {
            ClusterState.requireAnswering(admin, cluster.brokers().keySet());
            delete(
                    cluster.brokers().keySet().stream().map(Throttle::broker).toList(),
                    List.of(LEADER_RATE, FOLLOWER_RATE));
        }
        alter(deletions, "Clearing the throttle");
    }

    private void setRates(Set<Integer> brokers, List<String> keys, long bytesPerSecond) throws InterruptedException {
        ClusterState.requireAnswering(admin, brokers);
        Map<String, List<String>> rates =
                keys.stream().collect(Collectors.toMap(key -> key, key -> List.of(String.valueOf(bytesPerSecond))));
        set(brokers.stream().collect(Collectors.toMap(Throttle::broker, broker -> rates)));
    }

    private void set(Map<ConfigResource, Map<String, List<String>>> wanted) throws InterruptedException {
        Map<ConfigResource, Collection<AlterConfigOp>> changes = new HashMap<>();
        describe(wanted.keySet())
                .forEach((resource, before) -> wanted.getOrDefault(resource, Map.of())
                        .forEach((key, items) -> {
                            if (!throttlesEveryReplica(before, key)) {
                                changes.computeIfAbsent(resource, it -> new ArrayList<>())
                                        .add(assignment(key, String.join(",", items)));
                                remember(resource, before, key);
                            }
                        }));
        alter(changes, "Setting the throttle");
    }

    private void remember(ConfigResource resource, Config before, String key) {
        ConfigEntry entry = before.get(key);
        if (entry == null || !isOwn(entry)) {
            undo.computeIfAbsent(resource, it -> new ArrayList<>()).add(deletion(key));
        } else if (entry.value() != null) { // Some versions of Kafka hide a rate as if it were a secret.
            undo.computeIfAbsent(resource, it -> new ArrayList<>()).add(assignment(key, entry.value()));
        }
    }

    private void delete(List<ConfigResource> resources, List<String> keys) throws InterruptedException {
        Collection<AlterConfigOp> deletions =
                keys.stream().map(Throttle::deletion).toList();
        alter(resources.stream().collect(Collectors.toMap(it -> it, it -> deletions)), "Clearing the throttle");
    }

    private Map<ConfigResource, Config> describe(Collection<ConfigResource> resources) throws InterruptedException {
        return Answers.await(admin.describeConfigs(resources).values())
                .ignoring(UnknownTopicOrPartitionException.class)
                .require("Reading the throttle");
    }

    private void alter(Map<ConfigResource, Collection<AlterConfigOp>> changes, String action)
            throws InterruptedException {
        Answers.await(admin.incrementalAlterConfigs(changes).values())
                .ignoring(UnknownTopicOrPartitionException.class)
                .require(action);
    }

    private static boolean throttlesEveryReplica(Config config, String key) {
        ConfigEntry list = config.get(key);
        return list != null && EVERY_REPLICA.equals(list.value());
    }

    private static boolean isOwn(ConfigEntry entry) {
        return entry.source() == ConfigSource.DYNAMIC_TOPIC_CONFIG
                || entry.source() == ConfigSource.DYNAMIC_BROKER_CONFIG;
    }

    private static AlterConfigOp assignment(String key, String value) {
        return new AlterConfigOp(new ConfigEntry(key, value), OpType.SET);
    }

    private static AlterConfigOp deletion(String key) {
        return new AlterConfigOp(new ConfigEntry(key, null), OpType.DELETE);
    }

    private static ConfigResource topic(String name) {
        return new ConfigResource(ConfigResource.Type.TOPIC, name);
    }

    static ConfigResource broker(int id) {
        return new ConfigResource(ConfigResource.Type.BROKER, String.valueOf(id));
    }
}
