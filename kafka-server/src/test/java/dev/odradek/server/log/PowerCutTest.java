package dev.odradek.server.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.replication.LoneReplica;
import dev.odradek.server.replication.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What has been promised must survive a loss of power at that very moment. */
class PowerCutTest {
    private static final int ROUNDS = 8;
    private static final long PRODUCER = 7;
    private static final long TIMEOUT_MS = 60_000;

    @TempDir
    Path root;

    /** It takes writes into a new directory and over several segments, and loses power as it answers each. */
    @Test
    void aSoleReplicaComesBackWithAllThatItAcknowledged() throws IOException {
        assertThat(lostRecordsAtEachCut(true)).hasSize(3 * ROUNDS).containsOnly(0L);
    }

    @Test
    void withKafkasBehaviourItDoesNot() throws IOException {
        assertThat(lostRecordsAtEachCut(false)).anyMatch(lost -> lost > 0);
    }

    @Test
    void logsThatAreCreatedOrClosedTogetherAreEachDurable() throws IOException {
        Path data = root.resolve("data");
        Map<TopicPartition, Uuid> wanted =
                Map.of(new TopicPartition("a", 0), Uuid.randomUuid(), new TopicPartition("b", 0), Uuid.randomUuid());
        PowerCuts cuts = new PowerCuts();
        try (TestLogs logs = new TestLogs(data)) {
            logs.start();
            Collection<PartitionLog> created = logs.store.open(wanted).values();
            PowerCuts.promise(0);
            created.forEach(log -> log.appendAsLeader(TestLogs.batch(0, "value"), 3, 0));
            logs.stop(true);
            PowerCuts.promise(1);
        }
        for (PowerCuts.Moment moment : cuts.stop(root.resolve("io.jfr"))) {
            cuts.copySurvivors(data, moment.time(), root.resolve("cut" + moment.promisedOffset()));
        }
        for (TopicPartition id : wanted.keySet()) {
            assertThat(TopicIdFile.read(root.resolve("cut0/" + id))).isEqualTo(wanted.get(id));
            Path closed = root.resolve("cut1/" + id);
            assertThat(closed.resolve("leader-epoch-checkpoint")).hasContent("0\n1\n3 0\n");
            assertThat(FileKind.LOG.in(closed, 0)).content(ISO_8859_1).contains("value");
            assertThat(FileKind.TIME_INDEX.in(closed, 0)).hasSize(12);
        }
    }

    private List<Long> lostRecordsAtEachCut(boolean syncs) throws IOException {
        Path data = root.resolve("data");
        PowerCuts cuts = new PowerCuts();
        Map<String, String> settings = Map.of("log.segment.bytes", "250", "sole.replica.sync.enable", "" + syncs);
        try (LoneReplica lone = new LoneReplica(data, settings)) {
            for (int round = 0; round < ROUNDS; round++) {
                writeRound(lone.replica(), round);
            }
        }
        List<Long> lost = new ArrayList<>();
        for (PowerCuts.Moment moment : cuts.stop(root.resolve("io.jfr"))) {
            Path survivors = root.resolve("cut" + lost.size());
            cuts.copySurvivors(data, moment.time(), survivors);
            assertThat(TopicIdFile.read(survivors.resolve("orders-0"))).isEqualTo(LoneReplica.TOPIC_ID);
            lost.add(Math.max(0, moment.promisedOffset() - recordsIn(survivors)));
        }
        return lost;
    }

    /** The repeat of a batch that was first sent with acks=1, a marker, and a batch that arrives during their sync. */
    private static void writeRound(Replica replica, int sequence) {
        replica.append(LoneReplica.batch(PRODUCER, sequence), false, 0);
        CompletableFuture.allOf(
                        acknowledged(replica, LoneReplica.batch(PRODUCER, sequence)),
                        acknowledged(replica, new Marker(true, 0).toBatch(PRODUCER + 1, 0, System.currentTimeMillis())),
                        acknowledged(replica, LoneReplica.batch()))
                .join();
    }

    private static CompletableFuture<?> acknowledged(Replica replica, RecordBatch batch) {
        return replica.append(batch, true, TIMEOUT_MS).replicated().thenAccept(offset -> PowerCuts.promise(offset + 1));
    }

    private static int recordsIn(Path directory) {
        try (TestLogs logs = new TestLogs(directory)) {
            logs.start();
            return logs.readOffsets().size();
        }
    }
}
