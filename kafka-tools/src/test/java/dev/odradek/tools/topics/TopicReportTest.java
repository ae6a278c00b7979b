package dev.odradek.tools.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.admin.Config;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.ConfigEntry.ConfigSource;
import dev.odradek.clients.admin.PartitionReassignment;
import dev.odradek.clients.admin.TopicDescription;
import dev.odradek.common.Node;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionInfo;
import dev.odradek.common.Uuid;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class TopicReportTest {
    private static final List<Node> BROKERS = List.of(new Node(0, "a", 1), new Node(1, "b", 1), new Node(2, "c", 1));
    private static final TopicDescription TOPIC = new TopicDescription(
            "orders",
            false,
            List.of(
                    new TopicPartitionInfo(0, BROKERS.get(0), BROKERS, BROKERS),
                    new TopicPartitionInfo(1, BROKERS.get(0), BROKERS, BROKERS.subList(0, 2)),
                    new TopicPartitionInfo(2, BROKERS.get(0), BROKERS, BROKERS.subList(0, 1)),
                    new TopicPartitionInfo(3, null, BROKERS, BROKERS.subList(2, 3))),
            null,
            Uuid.fromString("9xDi4EXrQQKE2RcuMzM-pw"));
    private static final List<ConfigEntry> CONFIG = List.of(
            entry("min.insync.replicas", "2", ConfigSource.STATIC_BROKER_CONFIG),
            entry("segment.ms", "9", ConfigSource.DEFAULT_CONFIG));

    @Test
    void printsKafkasColumns() {
        assertThat(lines())
                .hasSize(5)
                .startsWith("Topic: orders\tTopicId: 9xDi4EXrQQKE2RcuMzM-pw\tPartitionCount: 4\tReplicationFactor: 3"
                        + "\tConfigs: min.insync.replicas=2")
                .endsWith(
                        "\tTopic: orders\tPartition: 3\tLeader: none\tReplicas: 0,1,2\tIsr: 2\tElr: N/A\tLastKnownElr: N/A");
    }

    @ParameterizedTest
    @CsvSource({
        "--under-replicated-partitions, 123",
        "--at-min-isr-partitions, 1",
        "--under-min-isr-partitions, 23",
        "--unavailable-partitions, 3"
    })
    void printsOnlyThePartitionsAskedFor(String option, String partitions) {
        assertThat(String.join("", lines(option)).replaceAll(".*?Partition: (\\d).*?Known...: N/A", "$1"))
                .isEqualTo(partitions);
    }

    @Test
    void printsOnlyTheHeadingOfATopicWithOverrides() {
        assertThat(lines("--topics-with-overrides")).containsExactly(lines().get(0));
    }

    @Test
    void showsAMoveAndDoesNotCountTheReplicaThatItAdds() {
        var move = new PartitionReassignment(List.of(0, 1, 2), List.of(2), List.of(0));
        var moves = Map.of(new TopicPartition("orders", 0), move, new TopicPartition("orders", 1), move);

        assertThat(lines(moves).get(0)).contains("ReplicationFactor: 2");
        assertThat(lines(moves).get(2)).contains("\tIsr: 0,1\tAdding Replicas: 2\tRemoving Replicas: 0\tElr");
        assertThat(lines(moves, "--under-replicated-partitions"))
                .hasSize(2)
                .noneMatch(line -> line.contains("Partition: 1"));
    }

    @Test
    void ignoresAMoveThatTheReplicasDoNotShow() {
        var move = new PartitionReassignment(List.of(3, 0, 1, 2), List.of(3), List.of(2));

        assertThat(lines(Map.of(new TopicPartition("orders", 1), move))).isEqualTo(lines());
    }

    private static List<String> lines(String... options) {
        return lines(Map.of(), options);
    }

    private static List<String> lines(Map<TopicPartition, PartitionReassignment> moves, String... options) {
        TopicReport report = CommandLine.populateCommand(new TopicReport(), options);
        return report.lines(report.pick(TOPIC, new Config(CONFIG), moves).orElseThrow());
    }

    private static ConfigEntry entry(String name, String value, ConfigSource source) {
        return new ConfigEntry(name, value, source, false, false, List.of(), null);
    }
}
