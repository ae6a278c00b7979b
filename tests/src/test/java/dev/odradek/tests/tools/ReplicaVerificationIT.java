package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.embedded.EmbeddedKafka;
import dev.odradek.record.RecordBatch;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Broker 1 alone compacts, and keeps almost nothing of a topic that sets no retention.bytes. */
class ReplicaVerificationIT {
    private static final String FIRST_SEGMENT = "00000000000000000000.log";
    private static final String TIME = "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d,\\d{3}: ";

    private static EmbeddedKafka kafka;
    private static Clients clients;

    @BeforeAll
    static void startCluster() {
        kafka = EmbeddedKafka.brokers(2)
                .with("replica.fetch.wait.max.ms", 50)
                .with(0, "log.cleaner.enable", false)
                .with(1, "log.cleaner.backoff.ms", 50)
                .with(1, "log.retention.bytes", 1)
                .with(1, "log.retention.check.interval.ms", 50)
                .start();
        clients = new Clients(kafka.bootstrapServers());
    }

    @AfterAll
    static void stopCluster() {
        kafka.close();
    }

    @Test
    void replicasThatAreCompactedOrRetainedDifferentlyMatch() {
        fill("tidy-compacted", Map.of("segment.bytes", "1024", "cleanup.policy", "compact"));
        fill("tidy-retained", Map.of("segment.bytes", "1024"));
        for (String topic : List.of("tidy-compacted", "tidy-retained")) {
            Patience.await("replicas of " + topic + " that differ in size")
                    .ignoreExceptions()
                    .until(() -> logBytes(1, topic) < logBytes(0, topic));
        }
        assertThat(verify("tidy-.*", "--once", "--fetch-size", 500)
                        .run()
                        .assertSucceeded()
                        .stdout())
                .contains("all replicas match among 2 partitions");
    }

    @Test
    void ourToolAndApachesReportADivergedFollowerAlike() throws IOException {
        fill("diverged", Map.of("retention.bytes", "-1"));
        kafka.stopBroker(1);
        try {
            Outcome withoutBroker = verify("diverged", "--once").run();
            withoutBroker.assertFailedWith("0 have replicas that differ and 1 could not be verified");
            assertThat(withoutBroker.stdout()).contains("no broker is running for replica 1");
            changeLastValue(replica(1, "diverged").resolve(FIRST_SEGMENT));
        } finally {
            kafka.restartBroker(1);
        }

        String mismatch = TIME + "partition diverged-0 has unmatched checksum at offset \\d+;"
                + " replica \\d's checksum \\d+; replica \\d's checksum \\d+\n";
        Outcome once = verify("diverged", "--once").run();
        once.assertFailedWith("1 have replicas that differ");
        assertThat(once.stdout()).containsPattern(mismatch);

        List<Object> watch = List.of("--time", -2, "--report-interval-ms", 100);
        Program apache = ApacheKafka.V3
                .tool("org.apache.kafka.tools.ReplicaVerificationTool", "--broker-list", kafka.bootstrapServers())
                .args("--topics-include", "diverged", "--max-wait-ms", 50, watch);
        for (Program tool : List.of(verify("diverged", watch), apache)) {
            try (RunningProgram running = tool.start()) {
                Patience.await("a mismatch and a report")
                        .untilAsserted(
                                () -> assertThat(running.output())
                                        .containsPattern(TIME + "verification process is started\n")
                                        .containsPattern(mismatch)
                                        .containsPattern(
                                                TIME
                                                        + "max lag is \\d+ for partition diverged-0 at offset \\d+ among 1 partitions\n"));
            }
        }
    }

    private static Program verify(String topics, Object... options) {
        return Installation.CHECKOUT
                .script("kafka-replica-verification.sh", "--broker-list", kafka.bootstrapServers())
                .args("--topics-include", topics, "--max-wait-ms", 50)
                .args(options);
    }

    /** Each batch has a key that is written once and keys that repeat, so compaction leaves a part of it. */
    private static void fill(String topic, Map<String, String> settings) {
        clients.createTopic(new NewTopic(topic, Map.of(0, List.of(0, 1))).configs(settings));
        try (var producer = clients.producer(Map.of("linger.ms", 1000))) {
            for (int i = 0; i < 200; i++) {
                String key = i % 10 == 0 ? "once-" + i : "often";
                producer.send(new ProducerRecord<>(topic, key.getBytes(UTF_8), ("value-" + i).getBytes(UTF_8)));
                if (i % 5 == 4) {
                    producer.flush();
                }
            }
        }
    }

    /** Renews the checksum too, so that the replica is sound in itself. */
    private static void changeLastValue(Path segment) throws IOException {
        byte[] bytes = Folders.read(segment);
        List<RecordBatch> batches = RecordBatch.splitAnyFormat(Unpooled.wrappedBuffer(bytes));
        RecordBatch last = batches.get(batches.size() - 1);
        bytes[bytes.length - 2] = 'x';
        last.setProducer(last.producerId(), last.producerEpoch(), last.baseSequence());
        Files.write(segment, bytes);
    }

    private static Path replica(int broker, String topic) {
        return kafka.folder().resolve("broker-" + broker).resolve(topic + "-0");
    }

    private static long logBytes(int broker, String topic) {
        return Folders.list(replica(broker, topic), ".log").stream()
                .mapToLong(file -> Folders.read(file).length)
                .sum();
    }
}
