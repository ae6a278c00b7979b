package dev.odradek.clients.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class AssignorTest {
    private static List<String> shares(Assignor assignor) {
        var subscriptions = new TreeMap<>(Map.of("a", Set.of("x", "y"), "b", Set.of("x", "y"), "c", Set.of("y")));
        Map<String, List<TopicPartition>> shares = new TreeMap<>();
        assignor.assign(
                subscriptions,
                new TreeMap<>(Map.of("unwanted", 1, "x", 3, "y", 4)),
                (member, partition) ->
                        shares.computeIfAbsent(member, id -> new ArrayList<>()).add(partition));
        return shares.entrySet().stream().map(Object::toString).toList();
    }

    @Test
    void rangeGivesRunsOfEachTopic() {
        assertThat(shares(new RangeAssignor())).containsExactly("a=[x-0, x-1, y-0, y-1]", "b=[x-2, y-2]", "c=[y-3]");
    }

    @Test
    void roundRobinDealsAcrossTopics() {
        assertThat(shares(new RoundRobinAssignor()))
                .containsExactly("a=[x-0, x-2, y-2]", "b=[x-1, y-0, y-3]", "c=[y-1]");
    }
}
