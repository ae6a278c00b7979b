package dev.odradek.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.MemberToRemove;
import dev.odradek.clients.admin.RemoveMembersFromConsumerGroupOptions;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupToolsIT {
    private static final String GROUPS = "kafka-consumer-groups.sh";
    private static final String OFFSETS = "kafka-get-offsets.sh";

    private final Cluster cluster = Cluster.shared();

    @Test
    void showsALiveGroupAsApachesToolDoesAndDeletesItOnceItIsEmpty() throws Exception {
        fill("watched", 1);
        try (var member = cluster.clients()
                .consumer(Map.of(
                        "group.id",
                        "watchers",
                        "group.instance.id",
                        "w1",
                        "enable.auto.commit",
                        false,
                        "session.timeout.ms",
                        120_000))) {
            member.subscribe(List.of("watched"));
            Patience.await("an assignment").until(() -> {
                member.poll(Duration.ofMillis(50));
                return !member.assignment().isEmpty();
            });
            member.commitSync(Map.of(new TopicPartition("watched", 0), new OffsetAndMetadata(1)));
        }

        // A static member stays in its group after it closes.
        assertThat(sameAsApaches(GROUPS, "--describe --group watchers")).containsPattern("watched +0 +1 +3 +2 +w1-");
        sameAsApaches(GROUPS, "--describe --group watchers --members --verbose");
        sameAsApaches(GROUPS, "--describe --group watchers --state");
        assertThat(output(GROUPS, "--list --state stable --type")).containsPattern("watchers +Classic +Stable");
        ours(GROUPS, "--delete --group watchers").assertFailedWith("watchers", "has members");
        ours(GROUPS, "--delete-offsets --group watchers --topic watched").assertFailedWith("reads this topic");
        ours(GROUPS, "--reset-offsets --group watchers --all-topics --to-latest --execute")
                .assertFailedWith("Stable");

        try (Admin admin = Admin.create(Map.of("bootstrap.servers", cluster.bootstrapServers()))) {
            admin.removeMembersFromConsumerGroup(
                            "watchers", new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove("w1"))))
                    .all()
                    .get();
        }
        assertThat(output(GROUPS, "--delete --group watchers"))
                .isEqualTo("Deletion of requested consumer groups ('watchers') was successful.\n");
        ours(GROUPS, "--describe --group watchers").assertFailedWith("does not exist");
    }

    @Test
    void resetsExportsImportsAndDeletesOffsets(@TempDir Path folder) throws IOException {
        long firstMs = fill("rewound", 2);
        String reset = "--reset-offsets --group rewinders ";
        assertThat(sameAsApaches(OFFSETS, "--topic-partitions rewound:0-2 --time " + (firstMs + 1)))
                .isEqualTo("rewound:0:1\nrewound:1:1\n");

        String exported = sameAsApaches(
                GROUPS,
                reset + "--topic rewound:1 --export --dry-run --to-datetime " + Instant.ofEpochMilli(firstMs + 1));
        assertThat(exported).isEqualTo("rewound,1,1\n\n");
        assertThat(committed(cluster, "rewinders")).isEmpty();

        Path file = Files.writeString(folder.resolve("plan.csv"), exported + "rewound;0;99\r\n");
        output(GROUPS, reset + "--execute --from-file " + file);
        assertThat(committed(cluster, "rewinders")).isEqualTo(Map.of(0, 3L, 1, 1L));
        output(GROUPS, reset + "--all-topics --shift-by -2 --execute");
        assertThat(committed(cluster, "rewinders")).isEqualTo(Map.of(0, 1L, 1, 0L));
        output(GROUPS, "--delete-offsets --group rewinders --topic rewound:0");
        assertThat(committed(cluster, "rewinders")).isEqualTo(Map.of(1, 0L));

        cluster.clients().admin(admin -> admin.deleteTopics(List.of("rewound")).all());
        Patience.await("the offsets go with their topic")
                .until(() -> committed(cluster, "rewinders").isEmpty());
    }

    /** Three records in each partition, a millisecond apart. Returns the time of the first, a whole second. */
    private long fill(String topic, int partitions) {
        long firstMs = System.currentTimeMillis() / 1000 * 1000;
        cluster.clients().createTopic(topic, partitions);
        try (var producer = cluster.clients().producer(Map.of())) {
            for (int i = 0; i < 3 * partitions; i++) {
                producer.send(new ProducerRecord<>(topic, i / 3, firstMs + i % 3, null, new byte[1]));
            }
        }
        return firstMs;
    }

    private static Map<Integer, Long> committed(Cluster cluster, String group) {
        return cluster
                .clients()
                .admin(admin -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .collect(Collectors.toMap(
                        entry -> entry.getKey().partition(),
                        entry -> entry.getValue().offset()));
    }

    private String sameAsApaches(String script, String arguments) {
        String mainClass = script.equals(GROUPS) ? "consumer.group.ConsumerGroupCommand" : "GetOffsetShell";
        Outcome apache = ApacheKafka.V3
                .tool("org.apache.kafka.tools." + mainClass, commandLine(arguments))
                .run();
        String output = output(script, arguments);
        // Apache's tool leaves the last line of some tables unfinished.
        String expected = apache.assertSucceeded().stdout();
        assertThat(output).isEqualTo(expected.endsWith("\n") ? expected : expected + "\n");
        return output;
    }

    private String output(String script, String arguments) {
        return ours(script, arguments).assertSucceeded().stdout();
    }

    private Outcome ours(String script, String arguments) {
        return Installation.CHECKOUT.script(script, commandLine(arguments)).run();
    }

    private List<String> commandLine(String arguments) {
        return List.of((arguments + " --bootstrap-server " + cluster.bootstrapServers()).split(" "));
    }
}
