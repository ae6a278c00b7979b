package dev.odradek.tools.balance;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.tools.groups.Partitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** An assignment that is being edited, with the counts that the planner levels. */
final class Draft {
    private final List<Broker> brokers;
    private final List<Partition> partitions = new ArrayList<>();

    /** Only the {@code usable} brokers can receive anything. The others that the assignment names are absent. */
    Draft(
            Collection<Node> usable,
            Map<TopicPartition, List<Integer>> assignment,
            ToLongFunction<TopicPartition> sizeBytes) {
        Map<Integer, Broker> byId = new TreeMap<>();
        usable.forEach(node -> byId.put(node.id(), new Broker(node.id(), byId.size(), node.rack())));
        brokers = List.copyOf(byId.values());
        assignment.values().stream()
                .flatMap(List::stream)
                .forEach(id -> byId.computeIfAbsent(id, absent -> new Broker(absent, byId.size(), null)));

        Map<String, TopicCounts> topics = new HashMap<>();
        assignment.forEach((name, ids) -> partitions.add(new Partition(
                name,
                sizeBytes.applyAsLong(name),
                ids.stream().map(byId::get).toList(),
                topics.computeIfAbsent(name.topic(), topic -> new TopicCounts(byId.size(), brokers.size())))));
        partitions.sort(
                Comparator.<Partition>comparingLong(it -> it.sizeBytes).thenComparing(it -> it.name, Partitions.ORDER));
    }

    /** The usable ones, by id. */
    List<Broker> brokers() {
        return brokers;
    }

    /** Smallest first. */
    List<Partition> partitions() {
        return partitions;
    }

    List<Integer> absentBrokers(List<Partition> among) {
        return among.stream()
                .flatMap(partition -> partition.replicas.stream())
                .filter(broker -> broker.index >= brokers.size())
                .map(broker -> broker.id)
                .distinct()
                .sorted()
                .toList();
    }

    Map<TopicPartition, List<Integer>> changes() {
        Map<TopicPartition, List<Integer>> changes = new TreeMap<>(Partitions.ORDER);
        for (Partition partition : partitions) {
            if (partition.isChanged()) {
                changes.put(partition.name, partition.ids());
            }
        }
        return changes;
    }

    static final class Broker {
        final int id;
        int replicaCount;
        int leaderCount;

        private final int index;
        private final @Nullable String rack;

        private Broker(int id, int index, @Nullable String rack) {
            this.id = id;
            this.index = index;
            this.rack = rack;
        }

        /** A broker without a rack shares a rack with no other. */
        boolean sharesRackWith(Broker other) {
            return rack == null ? id == other.id : rack.equals(other.rack);
        }
    }

    /** By the index of the broker. */
    private static final class TopicCounts {
        final int[] replicas;
        final int[] leaders;
        final int usableBrokers;
        int allReplicas;

        TopicCounts(int brokerCount, int usableBrokers) {
            this.usableBrokers = usableBrokers;
            replicas = new int[brokerCount];
            leaders = new int[brokerCount];
        }
    }

    static final class Partition {
        final TopicPartition name;
        final List<Integer> original;
        final List<Broker> replicas;

        private final long sizeBytes;
        private final TopicCounts topic;

        private Partition(TopicPartition name, long sizeBytes, List<Broker> replicas, TopicCounts topic) {
            this.name = name;
            this.sizeBytes = sizeBytes;
            this.replicas = new ArrayList<>(replicas);
            this.topic = topic;
            original = ids();
            topic.allReplicas += replicas.size();
            count(1);
        }

        boolean isChanged() {
            return !ids().equals(original);
        }

        Broker leader() {
            return replicas.get(0);
        }

        void move(Broker from, Broker to) {
            count(-1);
            replicas.set(replicas.indexOf(from), to);
            count(1);
        }

        void prefer(Broker leader) {
            count(-1);
            Collections.swap(replicas, 0, replicas.indexOf(leader));
            count(1);
        }

        int replicasInRackOf(Broker broker) {
            int count = 0;
            for (Broker replica : replicas) {
                count += replica.sharesRackWith(broker) ? 1 : 0;
            }
            return count;
        }

        int topicReplicasOn(Broker broker) {
            return topic.replicas[broker.index];
        }

        /** The most replicas of the topic that a broker has if the topic is level. */
        int topicShare() {
            return (topic.allReplicas + topic.usableBrokers - 1) / topic.usableBrokers;
        }

        int topicLeadersOn(Broker broker) {
            return topic.leaders[broker.index];
        }

        private List<Integer> ids() {
            return replicas.stream().map(broker -> broker.id).toList();
        }

        private void count(int change) {
            leader().leaderCount += change;
            topic.leaders[leader().index] += change;
            for (Broker replica : replicas) {
                replica.replicaCount += change;
                topic.replicas[replica.index] += change;
            }
        }
    }
}
