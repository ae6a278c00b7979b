package dev.odradek.tests.faults;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.KafkaStorageException;
import org.junit.jupiter.api.Test;

/** Broker 0 is ours and broker 1 is Apache's. Each loses one of two log directories while the other is the controller. */
class FailedDirectoryIT {
    private static final String TOPIC = "orders";
    private static final int PARTITIONS = 2;

    private Clients clients;
    private int written;

    @Test
    void aFailedDirectoryTakesOnlyItsOwnReplicasOffline() throws Exception {
        try (Cluster cluster = Cluster.of(List.of(ODRADEK, APACHE_3))
                .withTwoLogDirs()
                .with("replica.high.watermark.checkpoint.interval.ms", 200)
                .prepare()) {
            Server ours = cluster.broker(0);
            Server apache = cluster.broker(1);
            cluster.zooKeepers().start();
            apache.start();
            clients = cluster.start().clients();
            clients.createTopic(new NewTopic(TOPIC, Map.of(0, List.of(0, 1), 1, List.of(0, 1))));
            writeToEachPartition();

            int lost = partitionIn(ours, ours.secondDataDir());
            breakDirectory(ours.secondDataDir());
            awaitOnlyOffline(ours, lost);
            assertThat(describe(ours, ours.secondDataDir()).error()).isInstanceOf(KafkaStorageException.class);
            assertThat(Installation.CHECKOUT
                            .script("kafka-cluster.sh", "status", "--timeout", 60_000, "-b", ours.address())
                            .run()
                            .stdout())
                    .containsPattern("NOT HEALTHY(?s).*failed log dirs +1: ");
            writeToEachPartition();

            ours.stop();
            ours.start();
            awaitOnlyOffline(ours, lost);
            assertThat(ours.dataDir().resolve(TOPIC + "-" + lost)).doesNotExist();
            writeToEachPartition();

            ours.stop();
            Files.delete(ours.secondDataDir());
            Files.move(aside(ours.secondDataDir()), ours.secondDataDir());
            ours.start();
            clients.awaitFullIsr(TOPIC);

            cluster.zooKeepers().ask("delete", "/controller");
            Patience.await("our broker is the controller").ignoreExceptions().until(() -> takesTheSeat(cluster, ours));
            lost = partitionIn(apache, apache.secondDataDir());
            breakDirectory(apache.secondDataDir());
            awaitOnlyOffline(apache, lost);
            writeToEachPartition();
            assertThat(clients.readAll(TOPIC)).hasSize(written);
            assertThat(cluster.zooKeepers().ask("ls", "/log_dir_event_notification"))
                    .isEqualTo("[]");

            breakDirectory(ours.dataDir());
            breakDirectory(ours.secondDataDir());
            ours.process().awaitOutput("Every directory in log.dirs has failed");
            Patience.await("the broker ends").until(() -> !ours.isRunning());
        }
    }

    private static boolean takesTheSeat(Cluster cluster, Server candidate) {
        boolean seated = cluster.controller().id() == candidate.id();
        if (!seated) {
            cluster.zooKeepers().ask("delete", "/controller");
        }
        return seated;
    }

    private void writeToEachPartition() throws Exception {
        try (var producer = clients.producer(Map.of())) {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                producer.send(new ProducerRecord<>(TOPIC, partition, null, new byte[100]))
                        .get();
                written++;
            }
        }
    }

    private LogDirDescription describe(Server broker, Path directory) {
        return clients.admin(admin -> admin.describeLogDirs(List.of(broker.id()))
                        .descriptions()
                        .get(broker.id()))
                .get(directory.toString());
    }

    private int partitionIn(Server broker, Path directory) throws IOException {
        var replicas = describe(broker, directory).replicaInfos();
        assertThat(replicas).hasSize(1);
        TopicPartition only = replicas.keySet().iterator().next();
        assertThat(replicas.get(only).size())
                .isEqualTo(Files.size(
                        Folders.list(directory.resolve(only.toString()), ".log").get(0)));
        return only.partition();
    }

    private void awaitOnlyOffline(Server broker, int lost) {
        Patience.await("only partition " + lost + " does without broker " + broker.id())
                .untilAsserted(() -> {
                    var partitions = clients.partitions(TOPIC);
                    assertThat(partitions.get(lost).isr()).extracting(Node::id).containsExactly(1 - broker.id());
                    assertThat(partitions.get(1 - lost).isr()).hasSize(2);
                    try (var consumer = clients.consumer(Map.of())) {
                        assertThat(consumer.partitionsFor(TOPIC))
                                .allSatisfy(
                                        it -> assertThat(it.offlineReplicas()).hasSize(it.partition() == lost ? 1 : 0));
                    }
                });
    }

    /** A file in its place keeps a start from creating it anew. */
    private static void breakDirectory(Path directory) throws IOException {
        Files.move(directory, aside(directory));
        Files.createFile(directory);
    }

    private static Path aside(Path directory) {
        return directory.resolveSibling(directory.getFileName() + "-broken");
    }
}
