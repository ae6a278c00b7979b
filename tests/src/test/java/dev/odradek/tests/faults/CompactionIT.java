package dev.odradek.tests.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Segments;
import dev.odradek.tests.harness.Server;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Compaction on a cluster, as Apache's clients see it. Records are written "key=value", and tombstones "key=". */
class CompactionIT {
    private static final String TOPIC = "compacted";
    private static final Map<String, String> EAGER =
            Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "100", "delete.retention.ms", "0");

    @Test
    void aKeyDeletedWhileAReplicaWasAwayStaysDeletedAndItsTombstoneThenGoes() throws Exception {
        try (Cluster cluster = Cluster.of(2).with("log.cleaner.backoff.ms", 50).start()) {
            Server stayer = cluster.broker(0);
            Server leaver = cluster.broker(1);
            cluster.clients().createTopic(new NewTopic(TOPIC, Map.of(0, List.of(0, 1))).configs(EAGER));
            write(stayer, "doomed=1", "kept=1");

            leaver.stop();
            write(stayer, "doomed=");
            awaitRecords(stayer, "kept=1", "doomed=");
            // This pass comes after the tombstone's horizon.
            write(stayer, "kept=2");
            awaitRecords(stayer, "doomed=", "kept=2");

            leaver.start();
            cluster.clients().awaitFullIsr(TOPIC);
            stayer.stop();
            write(leaver, "last=");
            Patience.await("the end of the deleted value")
                    .untilAsserted(
                            () -> assertThat(read(leaver)).contains("kept=2").doesNotContain("doomed=1"));

            // The log then ends in an empty batch, which the consumer has to get past.
            stayer.start();
            cluster.clients().awaitFullIsr(TOPIC);
            awaitRecords(leaver, "kept=2");
            // A follower hears only at the end of its poll that all replicas have the tombstone, and keeps it
            // otherwise.
            Patience.await("compaction on the follower").ignoreExceptions().until(() -> storedRecords(stayer) == 1);
            leaver.stop();
            awaitRecords(stayer, "kept=2");
        }
    }

    private static void write(Server broker, String... records) throws ExecutionException, InterruptedException {
        try (var producer = new Clients(broker.address()).producer(Map.of("compression.type", "lz4"))) {
            for (String record : records) {
                String[] parts = record.split("=", -1);
                byte[] value = parts[1].isEmpty() ? null : parts[1].getBytes(UTF_8);
                producer.send(new ProducerRecord<>(TOPIC, parts[0].getBytes(UTF_8), value))
                        .get();
            }
        }
    }

    private static List<String> read(Server broker) {
        return new Clients(broker.address())
                .readAll(TOPIC).stream()
                        .map(record -> new String(record.key(), UTF_8) + "="
                                + (record.value() == null ? "" : new String(record.value(), UTF_8)))
                        .toList();
    }

    /** It may throw while a segment is being replaced. */
    private static int storedRecords(Server broker) {
        int count = 0;
        for (var batch : new Segments(broker, TOPIC, 0).batches()) {
            count += batch.countOrNull();
        }
        return count;
    }

    private static void awaitRecords(Server broker, String... records) {
        Patience.await("compaction on broker " + broker.id())
                .untilAsserted(() -> assertThat(read(broker)).containsExactly(records));
    }
}
