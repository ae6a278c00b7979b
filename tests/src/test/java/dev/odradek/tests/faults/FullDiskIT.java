package dev.odradek.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Broker 0 of three keeps its logs on a file system of 128 MiB. Mounting that takes root. */
@Tag("mounts")
class FullDiskIT {
    private static final String FILLER = "filler";
    private static final int DISK_MIB = 128;
    private static final int RECORD_BYTES = 500_000;

    @Test
    void aBrokerOutlastsAFullDiskAndLosesNothing() throws Exception {
        try (Cluster cluster =
                Cluster.of(3).with("log.segment.delete.delay.ms", 3_600_000).prepare()) {
            Path disk = Files.createDirectories(cluster.broker(0).dataDir());
            new Program("mount", "mount", "-t", "tmpfs", "-o", "size=" + DISK_MIB + "m", "tmpfs", disk)
                    .run()
                    .assertSucceeded();
            try (Traffic traffic = new Traffic(cluster.start(), "traffic")) {
                fillAndFree(cluster, traffic);
            } finally {
                new Program("umount", "umount", "--lazy", disk).run().assertSucceeded();
            }
        }
    }

    private static void fillAndFree(Cluster cluster, Traffic traffic) throws Exception {
        Server broker = cluster.broker(0);
        Clients clients = cluster.clients();
        // The broker still counts on room here, so its appends run into the end of the disk.
        Path stranger = broker.dataDir().resolve("stranger");
        takeTheRest(stranger);
        broker.process().awaitOutput("is full");
        Files.delete(stranger);
        traffic.awaitProgress();

        clients.createTopic(new NewTopic(FILLER, Map.of(0, List.of(0)))
                .configs(Map.of("segment.bytes", "8000000", "min.insync.replicas", "1")));
        int stored = writeUntilRefused(clients);
        assertThat(stored * RECORD_BYTES).isBetween(100 << 20, 120 << 20);
        assertReadable(clients, stored, consumer -> consumer.subscribe(List.of(FILLER)));

        takeTheRest(stranger);
        broker.kill();
        takeTheRest(broker.dataDir().resolve("another-stranger"));
        broker.start();
        clients.awaitFullIsr(FILLER);
        assertReadable(clients, stored, consumer -> consumer.assign(List.of(new TopicPartition(FILLER, 0))));
        assertThat(writeUntilRefused(clients)).isZero();
        traffic.awaitProgress();

        var half = Map.of(new TopicPartition(FILLER, 0), RecordsToDelete.beforeOffset(stored / 2));
        clients.admin(admin -> admin.deleteRecords(half).all());
        traffic.awaitFullIsr();
        assertThat(writeUntilRefused(clients)).isGreaterThan(stored / 4);

        clients.admin(admin -> admin.deleteTopics(List.of(FILLER)).all());
        traffic.assertNothingLostOrRepeated();
    }

    /** Returns how many records were acknowledged. */
    private static int writeUntilRefused(Clients clients) throws InterruptedException {
        int acknowledged = 0;
        try (var producer = clients.producer(Map.of("retries", 0, "enable.idempotence", false))) {
            while (true) {
                producer.send(new ProducerRecord<>(FILLER, new byte[RECORD_BYTES]))
                        .get();
                acknowledged++;
            }
        } catch (ExecutionException e) {
            assertThat(e).hasCauseInstanceOf(KafkaStorageException.class);
            return acknowledged;
        }
    }

    private static void assertReadable(Clients clients, int count, Consumer<KafkaConsumer<?, ?>> start) {
        var settings = Map.of("group.id", "readers", "auto.offset.reset", "earliest", "enable.auto.commit", false);
        try (var consumer = clients.consumer(settings)) {
            start.accept(consumer);
            int[] read = {0};
            Patience.await("all of " + FILLER)
                    .pollInterval(Duration.ofMillis(1))
                    .untilAsserted(() -> {
                        read[0] += consumer.poll(Duration.ofMillis(50)).count();
                        assertThat(read[0]).isEqualTo(count);
                    });
        }
    }

    /** As another program would, with no regard for the broker's reserve. */
    private static void takeTheRest(Path file) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            assertThatThrownBy(() -> {
                        byte[] block = new byte[1 << 20];
                        for (int i = 0; i <= DISK_MIB; i++) {
                            out.write(block);
                        }
                    })
                    .isInstanceOf(IOException.class);
        }
    }
}
