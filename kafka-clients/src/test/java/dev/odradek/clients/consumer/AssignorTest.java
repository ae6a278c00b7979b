package dev.odradek.clients.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import dev.odradek.clients.consumer.ConsumerPartitionAssignor.Subscription;
import dev.odradek.common.Cluster;
import dev.odradek.common.Node;
import dev.odradek.common.PartitionInfo;
import dev.odradek.common.TopicPartition;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AssignorTest {
    private static final TopicPartition X0 = new TopicPartition("x", 0);

    private final Random random = new Random(3);
    private final Map<String, Integer> sizes = new TreeMap<>(Map.of("unwanted", 1, "x", 3, "y", 4));
    private final Map<String, List<String>> topics = new TreeMap<>();

    private Map<String, List<TopicPartition>> assign(Assignor assignor, Map<String, Subscription> members) {
        List<PartitionInfo> partitions = new ArrayList<>();
        sizes.forEach((topic, size) -> IntStream.range(0, size)
                .forEach(index -> partitions.add(new PartitionInfo(topic, index, null, new Node[0], new Node[0]))));
        Map<String, List<TopicPartition>> shares = new TreeMap<>();
        assignor.assign(new Cluster("id", List.of(), partitions, Set.of(), Set.of()), new GroupSubscription(members))
                .groupAssignment()
                .forEach((id, share) -> shares.put(id, share.partitions()));
        return shares;
    }

    /** One rebalance of the members in {@code topics}, who tell of their earlier shares in both ways. */
    private Map<String, List<TopicPartition>> rebalance(Assignor assignor, Map<String, List<TopicPartition>> earlier) {
        Map<String, Subscription> members = new HashMap<>();
        topics.forEach((id, wanted) -> {
            List<TopicPartition> had = earlier.getOrDefault(id, List.of());
            members.put(id, new Subscription(wanted, new Claim(had, 1).toUserData(), had));
        });
        return assign(assignor, members);
    }

    private String shares(Assignor assignor) {
        topics.putAll(Map.of("a", List.of("x", "y"), "b", List.of("x", "y"), "c", List.of("y", "missing")));
        return rebalance(assignor, Map.of()).toString();
    }

    @Test
    void rangeGivesRunsOfEachTopic() {
        assertThat(shares(new RangeAssignor())).isEqualTo("{a=[x-0, x-1, y-0, y-1], b=[x-2, y-2], c=[y-3]}");
    }

    @Test
    void roundRobinDealsAcrossTopics() {
        assertThat(shares(new RoundRobinAssignor())).isEqualTo("{a=[x-0, x-2, y-2], b=[x-1, y-0, y-3], c=[y-1]}");
    }

    @Test
    void everyPartitionGoesToOneOfItsSubscribers() {
        for (Assignor assignor : List.of(new RangeAssignor(), new RoundRobinAssignor(), new StickyAssignor())) {
            Map<String, List<TopicPartition>> shares = Map.of();
            for (int step = 0; step < 300; step++) {
                changeGroup(false);
                shares = rebalance(assignor, shares);
                assertValid(shares);
            }
        }
    }

    @Test
    void stickyMovesNoMoreThanBalanceDemandsAmongEqualMembers() {
        Map<String, List<TopicPartition>> shares = Map.of();
        for (int step = 0; step < 500; step++) {
            changeGroup(true);
            Map<String, List<TopicPartition>> before = shares;
            shares = rebalance(new StickyAssignor(), before);
            assertValid(shares);
            assertBalanced(shares);

            int total = owners(shares).size();
            int quota = total / topics.size();
            int[] had = topics.keySet().stream()
                    .mapToInt(id -> before.getOrDefault(id, List.of()).size())
                    .toArray();
            long mostKept = Arrays.stream(had)
                            .map(count -> Math.min(count, quota))
                            .sum()
                    + Math.min(
                            total % topics.size(),
                            Arrays.stream(had).filter(count -> count > quota).count());
            var kept = owners(shares).entrySet();
            kept.retainAll(owners(before).entrySet());
            assertThat((long) kept.size()).as("step %d", step).isEqualTo(mostKept);
        }
    }

    @Test
    void cooperativeHandsOnOnlyWhatNobodyOwnsAndIsBalancedAfterTwoRounds() {
        Assignor assignor = new CooperativeStickyAssignor();
        Map<String, List<TopicPartition>> shares = Map.of();
        for (int step = 0; step < 500; step++) {
            changeGroup(false);
            Map<TopicPartition, String> before = owners(shares);
            before.values().retainAll(topics.keySet());

            var first = rebalance(assignor, shares);
            owners(first)
                    .forEach((partition, id) ->
                            assertThat(before.getOrDefault(partition, id)).isEqualTo(id));

            shares = rebalance(assignor, first);
            assertValid(shares);
            assertBalanced(shares);
            assertThat(owners(shares)).containsAllEntriesOf(owners(first));
        }
    }

    @Test
    void theClaimOfTheLaterGenerationWinsAndATieGoesToNobody() {
        sizes.put("x", 1);
        // The generation in each of its three forms.
        var stale = new Subscription(List.of("x"), ByteBuffer.allocate(4).putInt(0, 4), List.of(X0));
        var current = new Subscription(List.of("x"), new Claim(List.of(X0), 5).toUserData(), List.of(X0));
        var rival = new Subscription(List.of("x"), null, List.of(X0), 5, Optional.empty());
        Assignor assignor = new CooperativeStickyAssignor();

        assertThat(owners(assign(assignor, Map.of("a", stale, "b", current)))).isEqualTo(Map.of(X0, "b"));
        assertThat(owners(assign(assignor, Map.of("b", current, "c", rival)))).isEmpty();
    }

    @Test
    void stickyUserDataHasTheSharedLayoutWithOrWithoutAGeneration() {
        byte[] bytes = HexFormat.of().parseHex("00000001" + "000178" + "00000001" + "00000000" + "00000007");

        assertThat(new Claim(List.of(X0), 7).toUserData()).isEqualTo(ByteBuffer.wrap(bytes));
        assertThat(Claim.fromUserData(ByteBuffer.wrap(bytes, 0, 15))).isEqualTo(new Claim(List.of(X0), -1));
        assertThat(Claim.fromUserData(ByteBuffer.wrap(bytes, 0, 9)).partitions())
                .isEmpty();
    }

    private void changeGroup(boolean equalMembers) {
        if (random.nextInt(10) == 0) {
            sizes.merge("t" + random.nextInt(5), 1 + random.nextInt(3), Integer::sum);
        }
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            String id = "m" + random.nextInt(9);
            if (topics.size() > 1 && random.nextBoolean()) {
                topics.remove(id);
            } else {
                topics.put(
                        id,
                        Stream.of("x", "y", "t0", "t1", "t2", "t3", "t4")
                                .filter(topic -> equalMembers || random.nextInt(3) == 0)
                                .toList());
            }
        }
    }

    private static Map<TopicPartition, String> owners(Map<String, List<TopicPartition>> shares) {
        Map<TopicPartition, String> owners = new HashMap<>();
        shares.forEach((id, share) ->
                share.forEach(partition -> assertThat(owners.put(partition, id)).isNull()));
        return owners;
    }

    private void assertValid(Map<String, List<TopicPartition>> shares) {
        int wanted = topics.values().stream()
                .flatMap(List::stream)
                .distinct()
                .mapToInt(topic -> sizes.getOrDefault(topic, 0))
                .sum();
        assertThat(owners(shares)).hasSize(wanted);
        owners(shares).forEach((partition, id) -> {
            assertThat(topics.get(id)).contains(partition.topic());
            assertThat(partition.partition()).isLessThan(sizes.get(partition.topic()));
        });
    }

    /** No partition could go to a member that has two fewer than its owner. */
    private void assertBalanced(Map<String, List<TopicPartition>> shares) {
        owners(shares)
                .forEach((partition, owner) -> topics.forEach((other, wanted) -> {
                    if (wanted.contains(partition.topic())) {
                        assertThat(shares.get(owner).size() - shares.get(other).size())
                                .isLessThan(2);
                    }
                }));
    }
}
