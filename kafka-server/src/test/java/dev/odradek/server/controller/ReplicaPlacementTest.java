package dev.odradek.server.controller;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReplicaPlacementTest {
    private static final BiPredicate<List<Integer>, Integer> LEADS = ReplicaPlacementTest::leads;
    private static final BiPredicate<List<Integer>, Integer> HOSTS = List::contains;

    private final Random random = new Random(1);
    private final List<List<Integer>> cluster = new ArrayList<>();
    private int brokers;
    private IntFunction<String> rackOf = id -> null;

    private List<List<Integer>> grow(List<List<Integer>> topic, int count, int factor) {
        List<ReplicaPlacement.Candidate> candidates = IntStream.range(0, brokers)
                .mapToObj(id -> new ReplicaPlacement.Candidate(
                        id, rackOf.apply(id), count(cluster, LEADS, id), count(cluster, HOSTS, id)))
                .toList();
        List<List<Integer>> added = ReplicaPlacement.place(candidates, topic, count, factor);
        assertThat(added)
                .hasSize(count)
                .allSatisfy(replicas -> assertThat(replicas).hasSize(factor).doesNotHaveDuplicates());
        cluster.addAll(added);
        List<List<Integer>> grown = new ArrayList<>(topic);
        grown.addAll(added);
        return grown;
    }

    private static boolean leads(List<Integer> replicas, int broker) {
        return replicas.get(0) == broker;
    }

    private static int count(List<List<Integer>> partitions, BiPredicate<List<Integer>, Integer> role, int broker) {
        return (int) partitions.stream()
                .filter(replicas -> role.test(replicas, broker))
                .count();
    }

    private int spread(List<List<Integer>> partitions, BiPredicate<List<Integer>, Integer> role) {
        IntSummaryStatistics counts = IntStream.range(0, brokers)
                .map(id -> count(partitions, role, id))
                .summaryStatistics();
        return counts.getMax() - counts.getMin();
    }

    @Test
    void everyTopicAndTheWholeClusterAreEven() {
        for (int round = 0; round < 200; round++) {
            cluster.clear();
            brokers = 1 + random.nextInt(9);
            int factor = 1 + random.nextInt(brokers);
            for (int i = 0; i < 10; i++) {
                List<List<Integer>> topic = grow(List.of(), 1 + random.nextInt(i % 2 == 0 ? 3 : 40), factor);
                assertThat(spread(topic, LEADS)).as("leaders of %s", topic).isLessThanOrEqualTo(1);
                assertThat(spread(topic, HOSTS)).as("replicas of %s", topic).isLessThanOrEqualTo(1);
                assertThat(spread(cluster, LEADS)).isLessThanOrEqualTo(1);
                assertThat(spread(cluster, HOSTS)).isLessThanOrEqualTo(2);
            }
        }
    }

    @Test
    void aTopicThatGrowsInStepsStaysEven() {
        for (brokers = 2; brokers <= 7; brokers++) {
            cluster.clear();
            List<List<Integer>> topic = List.of();
            for (int step = 0; step < 30; step++) {
                topic = grow(topic, 1 + random.nextInt(3), 2);
                assertThat(spread(topic, LEADS)).isLessThanOrEqualTo(1);
                assertThat(spread(topic, HOSTS)).isLessThanOrEqualTo(2);
            }
        }
    }

    @Test
    void everyPartitionSpansAsManyRacksAsItCan() {
        for (int round = 0; round < 300; round++) {
            cluster.clear();
            brokers = 1 + random.nextInt(9);
            int[] racks = random.ints(brokers, 0, 4).toArray();
            rackOf = id -> "rack" + racks[id];
            int factor = 1 + random.nextInt(brokers);
            long possible = Math.min(factor, IntStream.of(racks).distinct().count());

            List<List<Integer>> topic = grow(List.of(), 1 + random.nextInt(30), factor);
            assertThat(topic)
                    .allMatch(replicas ->
                            replicas.stream().map(id -> racks[id]).distinct().count() == possible);
            assertThat(spread(topic, LEADS)).isLessThanOrEqualTo(1);
        }
    }

    @Test
    void equalRacksCarryEqualLoads() {
        brokers = 6;
        rackOf = id -> "rack" + id / 2;
        assertThat(spread(grow(List.of(), 60, 3), HOSTS)).isZero();
        assertThat(spread(grow(List.of(), 60, 2), HOSTS)).isZero();
    }

    @Test
    void aLeadersPartitionsFailOverToDifferentBrokers() {
        brokers = 3;
        for (int i = 0; i < 12; i++) {
            grow(List.of(), 1, 3);
        }
        assertThat(cluster.stream().filter(replicas -> replicas.get(0) == 0).map(replicas -> replicas.get(1)))
                .containsExactlyInAnyOrder(1, 1, 2, 2);
    }
}
