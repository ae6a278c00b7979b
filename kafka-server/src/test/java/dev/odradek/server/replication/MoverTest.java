package dev.odradek.server.replication;

import static dev.odradek.server.replication.TwoBrokers.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.DescribeReplicaLogDirsResult.ReplicaLogDirInfo;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.TopicPartitionReplica;
import dev.odradek.common.errors.LogDirNotFoundException;
import dev.odradek.common.errors.ReplicaNotAvailableException;
import dev.odradek.common.serialization.StringDeserializer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MoverTest {
    private static final String RATE_KEY = "replica.alter.log.dirs.io.max.bytes.per.second";

    @AutoClose
    private static TwoBrokers cluster;

    @BeforeAll
    static void start(@TempDir Path root) {
        cluster = new TwoBrokers(root);
    }

    private static void move(TopicPartitionReplica replica, String name) throws Exception {
        cluster.admin
                .alterReplicaLogDirs(Map.of(replica, cluster.directory(replica.brokerId(), name)))
                .all()
                .get();
    }

    private static ReplicaLogDirInfo find(TopicPartitionReplica replica) throws Exception {
        return cluster.admin
                .describeReplicaLogDirs(List.of(replica))
                .all()
                .get()
                .get(replica);
    }

    private static void awaitIn(TopicPartitionReplica replica, String name) {
        ReplicaLogDirInfo settled = new ReplicaLogDirInfo(cluster.directory(replica.brokerId(), name), 0, null, -1);
        patiently().untilAsserted(() -> assertThat(find(replica)).isEqualTo(settled));
    }

    @Test
    void aMoveIsThrottledOutlivesARestartAndTakesItsThrottleWithIt() throws Exception {
        TopicPartitionReplica replica = new TopicPartitionReplica("slow", 0, 1);
        assertThatThrownBy(() -> move(replica, "c")).hasCauseInstanceOf(LogDirNotFoundException.class);
        assertThatThrownBy(() -> move(replica, "b")).hasCauseInstanceOf(ReplicaNotAvailableException.class);
        assertThat(find(replica).getCurrentReplicaLogDir()).isNull();
        cluster.createTopic("slow", Map.of());
        awaitIn(replica, "b");
        cluster.send("slow", 10, 100_000);

        cluster.set(1, RATE_KEY, 1);
        cluster.set(1, "follower.replication.throttled.rate", 12345);
        move(replica, "a");
        cluster.stopFollower();
        cluster.start(1);
        assertThat(find(replica))
                .isEqualTo(new ReplicaLogDirInfo(cluster.directory(1, "b"), 0, cluster.directory(1, "a"), 10));

        cluster.set(1, RATE_KEY, 5_000_000);
        awaitIn(replica, "a");
        patiently()
                .untilAsserted(() -> assertThat(cluster.zooKeeper.get("/config/brokers/1"))
                        .doesNotContain(RATE_KEY)
                        .contains("12345"));

        cluster.set(1, RATE_KEY, 1);
        move(replica, "b");
        move(replica, "a");
        assertThat(find(replica).getFutureReplicaLogDir()).isNull();
        assertThat(cluster.zooKeeper.get("/config/brokers/1")).doesNotContain(RATE_KEY);
    }

    @Test
    void leaderAndFollowerMoveBackAndForthUnderAWriterAndAReader() throws Exception {
        cluster.createTopic("busy", Map.of("segment.bytes", "200000"));
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Integer> acknowledged = CompletableFuture.supplyAsync(() -> writeWhile(writing));
        List<Integer> read = new ArrayList<>();
        try (var consumer =
                new KafkaConsumer<>(cluster.clientSettings, new StringDeserializer(), new StringDeserializer())) {
            TopicPartition partition = new TopicPartition("busy", 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            Runnable poll = () ->
                    consumer.poll(Duration.ofMillis(20)).forEach(record -> read.add(Integer.parseInt(record.value())));
            for (String name : List.of("a", "b", "a", "b")) {
                int before = read.size();
                patiently().until(() -> {
                    poll.run();
                    return read.size() > before;
                });
                for (int broker = 0; broker < 2; broker++) {
                    move(new TopicPartitionReplica("busy", 0, broker), name);
                    awaitIn(new TopicPartitionReplica("busy", 0, broker), name);
                }
            }
            writing.set(false);
            int count = acknowledged.get();
            patiently().until(() -> {
                poll.run();
                return read.size() >= count;
            });
            assertThat(read).hasSize(count).isSorted().doesNotHaveDuplicates();
        } finally {
            writing.set(false);
        }
        assertThat(cluster.sizeAt(1, "busy")).isEqualTo(cluster.sizeAt(0, "busy"));
    }

    private static int writeWhile(AtomicBoolean writing) {
        int count = 0;
        try {
            for (; writing.get(); count++) {
                cluster.producer
                        .send(new ProducerRecord<>("busy", "%01000d".formatted(count)))
                        .get();
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        return count;
    }
}
