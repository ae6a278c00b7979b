package dev.odradek.server.controller;

import dev.odradek.common.Uuid;
import dev.odradek.server.zk.TopicAssignment;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All topics, indexed so that an event touches only the partitions that it concerns. */
final class Topics {
    private final Map<String, Topic> byName = new LinkedHashMap<>();
    private final Map<Uuid, Topic> byId = new HashMap<>();
    private final Map<String, String> byMetricName = new HashMap<>();
    private final Map<Integer, Set<Partition>> byReplica = new HashMap<>();
    private final Map<Integer, Integer> preferredLeaderships = new HashMap<>();

    /** Names that are taken by a znode that cannot be read as a topic. */
    final Set<String> unreadable = new HashSet<>();

    Collection<Topic> all() {
        return byName.values();
    }

    @Nullable
    Topic named(String name) {
        return byName.get(name);
    }

    @Nullable
    Topic withId(Uuid id) {
        return byId.get(id);
    }

    /** The topic whose name differs from this one only in '.' and '_', which metric names do not tell apart. */
    @Nullable
    String collidingWith(String name) {
        return byMetricName.get(metricName(name));
    }

    Set<Partition> hostedBy(int brokerId) {
        return byReplica.getOrDefault(brokerId, Set.of());
    }

    int preferredLeaderships(int brokerId) {
        return preferredLeaderships.getOrDefault(brokerId, 0);
    }

    /** Adds a topic without partitions. */
    Topic add(String name, Uuid id) {
        Topic topic = new Topic(name, new TopicAssignment(id, List.of()));
        byName.put(name, topic);
        byId.put(id, topic);
        byMetricName.put(metricName(name), name);
        return topic;
    }

    /** Takes the partitions that the topic lacks from {@code assignment}, and returns them. */
    List<Partition> extend(Topic topic, TopicAssignment assignment) {
        int known = topic.partitions.size();
        for (int index = known; index < assignment.replicas().size(); index++) {
            Partition partition =
                    new Partition(topic, index, assignment.replicas().get(index));
            topic.partitions.add(partition);
            partition.replicas.forEach(broker -> byReplica
                    .computeIfAbsent(broker, id -> new LinkedHashSet<>())
                    .add(partition));
            preferredLeaderships.merge(partition.replicas.get(0), 1, Integer::sum);
        }
        topic.assignment = assignment.withReplicas(
                topic.partitions.stream().map(partition -> partition.replicas).toList());
        return List.copyOf(topic.partitions.subList(known, topic.partitions.size()));
    }

    void remove(Topic topic) {
        byName.remove(topic.name);
        byId.remove(topic.assignment.id(), topic);
        byMetricName.remove(metricName(topic.name), topic.name);
        for (Partition partition : topic.partitions) {
            partition.replicas.forEach(broker -> hostedBy(broker).remove(partition));
            preferredLeaderships.merge(partition.replicas.get(0), -1, Integer::sum);
        }
    }

    private static String metricName(String name) {
        return name.replace('.', '_');
    }
}
