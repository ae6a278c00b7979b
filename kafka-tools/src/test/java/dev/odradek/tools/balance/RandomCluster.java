package dev.odradek.tools.balance;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Brokers and partitions for the planner, with the measures by which its plans are judged. */
record RandomCluster(List<Node> brokers, Map<TopicPartition, List<Integer>> assignment) {
    /** Up to two brokers are empty, and the others are filled without regard for racks or fairness. */
    static RandomCluster of(long seed, boolean withRacks) {
        Random random = new Random(seed * 7919);
        int filled = 2 + random.nextInt(7);
        int racks = 1 + random.nextInt(4);
        List<Node> brokers = IntStream.range(0, filled + random.nextInt(3))
                .mapToObj(id -> new Node(
                        id, "host", 9092, withRacks && random.nextInt(10) > 0 ? "r" + random.nextInt(racks) : null))
                .toList();
        Map<TopicPartition, List<Integer>> assignment = new HashMap<>();
        List<Integer> ids = new ArrayList<>(IntStream.range(0, filled).boxed().toList());
        for (int topic = random.nextInt(6); topic >= 0; topic--) {
            int factor = 1 + random.nextInt(Math.min(4, filled));
            for (int partition = random.nextInt(12); partition >= 0; partition--) {
                Collections.shuffle(ids, random);
                assignment.put(new TopicPartition("t" + topic, partition), List.copyOf(ids.subList(0, factor)));
            }
        }
        return new RandomCluster(brokers, assignment);
    }

    Planner planner() {
        return new Planner(brokers, assignment, name -> Math.floorMod(name.hashCode() * 31, 97));
    }

    RandomCluster after(Map<TopicPartition, List<Integer>> plan) {
        Map<TopicPartition, List<Integer>> changed = new HashMap<>(assignment);
        changed.putAll(plan);
        return new RandomCluster(brokers, changed);
    }

    RandomCluster only(String topic) {
        Map<TopicPartition, List<Integer>> ofTopic = new HashMap<>(assignment);
        ofTopic.keySet().removeIf(name -> !name.topic().equals(topic));
        return new RandomCluster(brokers, ofTopic);
    }

    /** By broker id. */
    List<Integer> replicaCounts() {
        return brokers.stream().map(it -> count(ids -> ids.contains(it.id()))).toList();
    }

    List<Integer> leaderCounts() {
        return brokers.stream().map(it -> count(ids -> ids.get(0) == it.id())).toList();
    }

    int copies(Map<TopicPartition, List<Integer>> plan) {
        return plan.entrySet().stream()
                .mapToInt(move -> (int) move.getValue().stream()
                        .filter(id -> !assignment.get(move.getKey()).contains(id))
                        .count())
                .sum();
    }

    /** How many replicas each rack has, most first. */
    List<Long> rackShares(List<Integer> replicas) {
        return replicas.stream()
                .map(brokers::get)
                .collect(Collectors.groupingBy(it -> it.hasRack() ? it.rack() : it, Collectors.counting()))
                .values()
                .stream()
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    static int spread(List<Integer> counts) {
        return Collections.max(counts) - Collections.min(counts);
    }

    private int count(Predicate<List<Integer>> condition) {
        return (int) assignment.values().stream().filter(condition).count();
    }
}
