package dev.odradek.tools.balance;

import static dev.odradek.tools.balance.RandomCluster.spread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlannerTest {
    private static final int SEEDS = 500;

    @Test
    void withoutRacksCountsEndWithinOneByTheFewestMovesPossible() {
        forEachCluster(false, before -> {
            var plan = before.planner().balance();

            assertThat(spread(before.after(plan).replicaCounts())).isLessThanOrEqualTo(1);
            assertThat(before.copies(plan)).isEqualTo(fewestMoves(before, before.after(plan)));
        });
    }

    @Test
    void withRacksAlmostNoMoveIsBeyondTheLowerBound() {
        int[] moves = new int[2];
        forEachCluster(true, before -> {
            var plan = before.planner().balance();
            moves[0] += before.copies(plan);
            moves[1] += fewestMoves(before, before.after(plan));
        });

        assertThat(moves[0]).isBetween(moves[1], moves[1] * 102 / 100);
    }

    @Test
    void balancingKeepsEachPartitionsReplicaCountAndNeverNarrowsItsRacks() {
        forEachCluster(
                true,
                before -> before.planner().balance().forEach((name, replicas) -> {
                    List<Integer> old = before.assignment().get(name);

                    assertThat(replicas).hasSameSizeAs(old).doesNotHaveDuplicates();
                    assertThat(isAtLeastAsSpread(before, replicas, old))
                            .as("%s: %s to %s", name, old, replicas)
                            .isTrue();
                }));
    }

    @Test
    void afterBalancingNoMoveThatTheRacksAllowWouldNarrowAGap() {
        forEachCluster(true, before -> {
            RandomCluster after = before.after(before.planner().balance());
            List<Integer> counts = after.replicaCounts();
            for (List<Integer> replicas : after.assignment().values()) {
                for (int from : replicas) {
                    assertThat(IntStream.range(0, counts.size())
                                    .filter(to -> !replicas.contains(to) && counts.get(from) - counts.get(to) >= 2))
                            .noneMatch(to -> isAtLeastAsSpread(after, replaced(replicas, from, to), replicas));
                }
            }
        });
    }

    @Test
    void aSecondBalancingPlansNothing() {
        for (boolean racks : List.of(false, true)) {
            forEachCluster(
                    racks,
                    before -> assertThat(before.after(before.planner().balance())
                                    .planner()
                                    .balance())
                            .isEmpty());
        }
    }

    @Test
    void aDrainMovesJustTheBrokersReplicasEachToTheBestRack() {
        forEachCluster(true, before -> {
            if (before.assignment().values().stream()
                    .anyMatch(it -> it.size() == before.brokers().size())) {
                assertThatThrownBy(() -> before.planner().drain(Set.of(0), Set.of()))
                        .hasMessageStartingWith("Too few brokers");
                return;
            }
            var plan = before.planner().drain(Set.of(0), Set.of());

            assertThat(before.after(plan).replicaCounts().get(0)).isZero();
            assertThat(before.copies(plan))
                    .isEqualTo(plan.size())
                    .isEqualTo(before.replicaCounts().get(0));
            assertThat(before.after(plan).planner().drain(Set.of(0), Set.of())).isEmpty();
            plan.forEach((name, replicas) -> {
                List<Integer> old = before.assignment().get(name);
                assertThat(replicas).hasSameSizeAs(old).doesNotHaveDuplicates();
                assertThat(IntStream.range(1, before.brokers().size()).filter(id -> !old.contains(id)))
                        .allMatch(other -> isAtLeastAsSpread(before, replicas, replaced(old, 0, other)));
            });
        });
    }

    @Test
    void aNewBrokerGetsItsShareOfEachTopicAndOfItsLeaders() {
        RandomCluster before = grown(3, 4, 1, 10, 12);

        RandomCluster after = before.after(before.planner().balance());

        assertThat(after.leaderCounts()).containsOnly(30);
        for (int topic = 0; topic < 10; topic++) {
            assertThat(after.only("t" + topic).replicaCounts()).containsOnly(9);
            assertThat(spread(after.only("t" + topic).leaderCounts())).isLessThanOrEqualTo(2);
        }
    }

    @Test
    void smallPartitionsMoveFirst() {
        Map<TopicPartition, List<Integer>> assignment = new HashMap<>();
        IntStream.range(0, 6).forEach(i -> assignment.put(new TopicPartition("t", i), List.of(0)));
        List<Long> sizes = List.of(900L, 5L, 700L, 1L, 800L, 30L);

        var plan = new Planner(brokers(2, 1), assignment, name -> sizes.get(name.partition())).balance();

        assertThat(plan.keySet()).extracting(TopicPartition::partition).containsExactly(1, 3, 5);
    }

    @Test
    void leadersAreLevelledAlongAChainWithoutCopying() {
        var before = new RandomCluster(
                brokers(3, 1),
                Map.of(
                        new TopicPartition("a", 0), List.of(0),
                        new TopicPartition("b", 0), List.of(0, 1),
                        new TopicPartition("b", 1), List.of(1, 2)));

        var plan = before.planner().balance();

        assertThat(before.copies(plan)).isZero();
        assertThat(before.after(plan).leaderCounts()).containsOnly(1);
    }

    @Test
    void aDeadBrokerIsDrainedButNotBalancedAround() {
        TopicPartition copied = new TopicPartition("t", 0);
        TopicPartition stuck = new TopicPartition("single", 0);
        var planner = new Planner(brokers(2, 1), Map.of(copied, List.of(7, 0), stuck, List.of(7)), name -> 0);

        assertThat(planner.drain(Set.of(7), Set.of(stuck))).isEqualTo(Map.of(copied, List.of(1, 0)));
        assertThatThrownBy(planner::balance).hasMessageContaining("kafka-drain.sh --broker 7");
        assertThatThrownBy(() -> planner.drain(Set.of(0), Set.of())).hasMessageStartingWith("Broker 7 is down");
    }

    @Test
    void thirtyThousandPartitionsAreBalancedOverRacksAndDrainedAgain() {
        RandomCluster before = grown(6, 9, 3, 300, 100);

        var plan = before.planner().balance();
        RandomCluster balanced = before.after(plan);
        RandomCluster drained = balanced.after(balanced.planner().drain(Set.of(6, 7, 8), Set.of()));

        assertThat(before.copies(plan)).isEqualTo(30_000);
        assertThat(balanced.replicaCounts()).containsOnly(10_000);
        assertThat(spread(balanced.leaderCounts())).isOne();
        assertThat(drained.replicaCounts()).containsOnly(15_000, 0);
        assertThat(drained.assignment().values())
                .allMatch(it -> drained.rackShares(it).size() == 3);
    }

    private static void forEachCluster(boolean withRacks, Consumer<RandomCluster> check) {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                check.accept(RandomCluster.of(seed, withRacks));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed, e);
            }
        }
    }

    /** No plan reaches such counts with fewer, whichever broker ends with which. */
    private static int fewestMoves(RandomCluster before, RandomCluster after) {
        List<Integer> from = before.replicaCounts().stream()
                .sorted(Comparator.reverseOrder())
                .toList();
        List<Integer> to =
                after.replicaCounts().stream().sorted(Comparator.reverseOrder()).toList();
        return IntStream.range(0, from.size())
                .map(i -> Math.max(0, from.get(i) - to.get(i)))
                .sum();
    }

    /** The loss of any number of racks costs {@code replicas} no more than it can cost {@code others}. */
    private static boolean isAtLeastAsSpread(RandomCluster cluster, List<Integer> replicas, List<Integer> others) {
        return IntStream.rangeClosed(1, replicas.size())
                .allMatch(racks -> worstLoss(cluster, replicas, racks) <= worstLoss(cluster, others, racks));
    }

    private static long worstLoss(RandomCluster cluster, List<Integer> replicas, int racks) {
        return cluster.rackShares(replicas).stream()
                .limit(racks)
                .mapToLong(it -> it)
                .sum();
    }

    private static List<Integer> replaced(List<Integer> replicas, int from, int to) {
        List<Integer> result = new ArrayList<>(replicas);
        result.set(result.indexOf(from), to);
        return result;
    }

    private static List<Node> brokers(int count, int racks) {
        return IntStream.range(0, count)
                .mapToObj(id -> new Node(id, "host", 9092, "r" + id % racks))
                .toList();
    }

    /** Three replicas each, in turn over the first {@code filled} brokers. */
    private static RandomCluster grown(int filled, int brokers, int racks, int topics, int partitions) {
        Map<TopicPartition, List<Integer>> assignment = new HashMap<>();
        for (int i = 0; i < topics * partitions; i++) {
            assignment.put(
                    new TopicPartition("t" + i / partitions, i % partitions),
                    List.of(i % filled, (i + 1) % filled, (i + 2) % filled));
        }
        return new RandomCluster(brokers(brokers, racks), assignment);
    }
}
