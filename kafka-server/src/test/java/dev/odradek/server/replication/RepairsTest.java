package dev.odradek.server.replication;

import static dev.odradek.server.replication.TwoBrokers.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.admin.AlterConfigOp;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.server.log.Faults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Segments that are damaged under running brokers. */
class RepairsTest {
    private static final int RECORDS = 10;
    private static final int VALUE_BYTES = 1000;

    @AutoClose
    private static TwoBrokers cluster;

    @BeforeAll
    static void start(@TempDir Path root) {
        cluster = new TwoBrokers(root);
    }

    @Test
    void replicasThatAreDamagedInDifferentPlacesMendEachOtherAndTheLeaderHandsOver() throws Exception {
        byte[] sound = fill("both");
        damage(0, "both", 2);
        damage(1, "both", 7);
        // Broker 1's damage is only found once it leads.
        // Each rejection of a batch makes the consumer begin again, which is the only sign that the leader gets.
        patiently().ignoreExceptions().until(() -> consume("both", RECORDS).size() == RECORDS);
        for (int broker : List.of(0, 1)) {
            patiently()
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(segment(broker, "both")).hasBinaryContent(sound));
            assertThat(segment(broker, "both").getParent().resolveSibling("both-0.%020d.log.1.damaged".formatted(0)))
                    .hasSize(sound.length);
        }
        cluster.awaitBothInSync("both");
    }

    @Test
    void aFollowerGetsPastRecordsThatOnlyItsLeaderHadAndHasLost() throws Exception {
        cluster.createTopic("alone", Map.of());
        cluster.stopFollower();
        cluster.send("alone", RECORDS, VALUE_BYTES);
        damage(0, "alone", 4);
        cluster.start(1);
        cluster.awaitBothInSync("alone");
        assertThat(consume("alone", RECORDS - 1)).containsExactly(0L, 1L, 2L, 3L, 5L, 6L, 7L, 8L, 9L);
        assertThat(segment(1, "alone")).hasSameBinaryContentAs(segment(0, "alone"));
    }

    @Test
    void aSoleReplicaServesAroundItsHoleUntilThatIsGivenUp() throws Exception {
        cluster.admin
                .createTopics(List.of(new NewTopic("sole", Map.of(0, List.of(0)))))
                .all()
                .get();
        cluster.send("sole", RECORDS, VALUE_BYTES);
        damage(0, "sole", 1);
        patiently().ignoreExceptions().until(() -> {
            consumeFrom("sole", 0, 1);
            return Files.exists(segment(0, "sole").resolveSibling("damaged-offsets"));
        });
        cluster.send("sole", 1, VALUE_BYTES);
        assertThat(consumeFrom("sole", 2, RECORDS - 1)).startsWith(2L).endsWith(10L);
        AlterConfigOp giveUp =
                new AlterConfigOp(new ConfigEntry("unclean.leader.election.enable", "true"), AlterConfigOp.OpType.SET);
        cluster.admin
                .incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, "sole"), List.of(giveUp)))
                .all()
                .get();
        assertThat(consume("sole", RECORDS)).startsWith(0L, 2L);
    }

    private static byte[] fill(String topic) throws Exception {
        cluster.createTopic(topic, Map.of());
        cluster.awaitBothInSync(topic);
        cluster.send(topic, RECORDS, VALUE_BYTES);
        return Files.readAllBytes(segment(0, topic));
    }

    private static Path segment(int broker, String topic) {
        return Stream.of("a", "b")
                .map(name -> Path.of(cluster.directory(broker, name), topic + "-0", "%020d.log".formatted(0)))
                .filter(Files::exists)
                .findAny()
                .orElseThrow();
    }

    private static void damage(int broker, String topic, int offset) throws IOException {
        Path segment = segment(broker, topic);
        Faults.flipByte(segment, (int) Files.size(segment) / RECORDS * offset + VALUE_BYTES / 2);
    }

    private static List<Long> consume(String topic, int count) {
        return consumeFrom(topic, 0, count);
    }

    private static List<Long> consumeFrom(String topic, long offset, int count) {
        List<Long> offsets = new ArrayList<>();
        TopicPartition partition = new TopicPartition(topic, 0);
        try (var consumer =
                new KafkaConsumer<>(cluster.clientSettings, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, offset);
            patiently().until(() -> {
                consumer.poll(Duration.ofMillis(20)).forEach(record -> offsets.add(record.offset()));
                return offsets.size() >= count;
            });
        }
        return offsets;
    }
}
