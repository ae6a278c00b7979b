package dev.odradek.tests.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.embedded.EmbeddedKafka;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test's group has the name of its first topic. */
class MirrorMakerIT {
    private static final String NEVER_MS = "3600000";

    private static EmbeddedKafka east;
    private static EmbeddedKafka west;
    private static Clients source;
    private static Clients target;

    @TempDir
    Path folder;

    private final Map<String, Object> consumerSettings = new HashMap<>();
    private final Map<String, Object> producerSettings = new HashMap<>();

    @BeforeAll
    static void startClusters() {
        east = EmbeddedKafka.brokers(1).start();
        west = EmbeddedKafka.brokers(1)
                .with("log.message.timestamp.type", "LogAppendTime")
                .start();
        source = new Clients(east.bootstrapServers());
        target = new Clients(west.bootstrapServers());
    }

    @AfterAll
    static void stopClusters() {
        east.close();
        west.close();
    }

    @Test
    void copiesOldAndNewTopicsWholeButForAbortedRecords() {
        source.createTopic(new NewTopic("shop-orders", 3, (short) 1).configs(Map.of("retention.ms", "-1")));
        source.createTopic("shopping", 1);
        try (var producer = source.producer(Map.of("transactional.id", "shop", "compression.type", "lz4"))) {
            producer.initTransactions();
            for (int i = 0; i < 12; i++) {
                producer.beginTransaction();
                byte[] key = i % 2 == 0 ? null : bytes("key-" + i);
                var record = new ProducerRecord<>("shop-orders", i % 3, 1000L - i, key, i == 5 ? null : bytes("" + i));
                record.headers().add("trace", bytes("t" + i)).add("trace", null);
                producer.send(record);
                producer.flush();
                if (i == 4) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }
        Patience.await("the last marker")
                .until(() -> source.readCommitted("shop-orders").size() == 11);

        try (RunningProgram mirror = mirror("shop-.*", "--num.streams", 2).start()) {
            awaitSame("shop-orders");
            source.createTopic("shop-returns", 2);
            write("shop-returns", 2, 0, 10);
            awaitSame("shop-returns");
            assertThat(mirror.isAlive()).isTrue();
        }
        Set<String> copied = target.admin(admin -> admin.listTopics().names());
        assertThat(copied).doesNotContain("shopping");
        var topic = new ConfigResource(ConfigResource.Type.TOPIC, "shop-orders");
        assertThat(target.admin(admin ->
                                admin.describeConfigs(Set.of(topic)).values().get(topic))
                        .get("retention.ms")
                        .value())
                .isEqualTo("-1");
    }

    @Test
    void partitionsThatTheTargetLacksAreFoldedInOrder() {
        source.createTopic("folded", 2);
        target.createTopic("folded", 2);
        write("folded", 2, 0, 4);
        try (RunningProgram mirror =
                mirror("folded", "--offset.commit.interval.ms", NEVER_MS).start()) {
            awaitAtTarget("folded", 4);
            source.admin(admin -> admin.createPartitions(Map.of("folded", NewPartitions.increaseTo(4)))
                    .all());
            Patience.await("new partitions")
                    .until(() -> source.partitions("folded").size() == 4);
            write("folded", 4, 4, 400);
            awaitAtTarget("folded", 400);
            assertThat(committed("folded")).as("committed at the rebalance").isGreaterThanOrEqualTo(4);

            assertThat(mirror.signal("TERM").awaitExit().stderr())
                    .contains("4 partitions at the source and 2 at the target", "replaces the timestamps");
        }
        assertThat(committed("folded")).as("committed at the stop").isEqualTo(400);
        List<ConsumerRecord<byte[], byte[]>> copies = target.readAll("folded");
        assertThat(copies).hasSize(400).allMatch(copy -> copy.partition() == number(copy) % 2);
        assertFirstCopiesInOrder(copies, 4, 4, 400);
    }

    @Test
    void killedWithRecordsThatTheTargetNeverGotItLosesNothing() {
        source.createTopic("killed", 3);
        write("killed", 3, 0, 3000);
        consumerSettings.put("group.instance.id", "only");
        Program program = mirror("killed", "--offset.commit.interval.ms", 1);
        try (RunningProgram first = program.start()) {
            Patience.await("a commit").until(() -> committed("killed") == 3000);
            west.stopBroker(0);
            try {
                write("killed", 3, 3000, 6000);
                first.awaitOutput("No broker answers");
                first.signal("KILL").awaitExit();
            } finally {
                west.restartBroker(0);
            }
        }
        assertThat(committed("killed")).isEqualTo(3000);

        write("killed", 3, 6000, 200_000);
        try (RunningProgram unused = program.start()) {
            Patience.await("more progress").until(() -> committed("killed") > 3000);
        }
        try (RunningProgram unused = program.start()) {
            Patience.await("the last commit").until(() -> committed("killed") == 200_000);
        }
        assertFirstCopiesInOrder(target.readAll("killed"), 3, 0, 200_000);
    }

    @Test
    void aRefusedRecordStopsItBeforeThatRecordUnlessItIsToldToSkip() {
        source.createTopic("large", 1);
        target.createTopic(new NewTopic("large", 1, (short) 1)
                .configs(Map.of("max.message.bytes", "1000", "message.timestamp.type", "CreateTime")));
        write("large", 1, 0, 5);
        try (var producer = source.producer(Map.of())) {
            producer.send(new ProducerRecord<>("large", new byte[2000]));
        }
        write("large", 1, 5, 10);

        mirror("large").run().assertFailedWith("Cannot deliver offset 5 of large-0", "--abort.on.send.failure");
        assertThat(committed("large")).isEqualTo(5);

        try (RunningProgram mirror = mirror("large", "--abort.on.send.failure", false, "--offset.commit.interval.ms", 1)
                .start()) {
            Patience.await("the last commit").until(() -> committed("large") == 11);
            assertThat(mirror.output()).contains("Skipped offset 5 of large-0");
        }
        assertFirstCopiesInOrder(target.readAll("large"), 1, 0, 10);
    }

    @Test
    void refusesToMirrorAClusterOntoItself() {
        producerSettings.put("bootstrap.servers", east.bootstrapServers());
        mirror("loop").run().assertFailedWith("Both files lead to cluster");
    }

    private Program mirror(String topics, Object... options) {
        consumerSettings.putAll(
                Map.of("bootstrap.servers", east.bootstrapServers(), "group.id", topics, "metadata.max.age.ms", 200));
        producerSettings.putIfAbsent("bootstrap.servers", west.bootstrapServers());
        return Installation.CHECKOUT
                .script("kafka-mirror-maker.sh", "--include", topics)
                .args("--consumer.config", Folders.writeSettings(folder.resolve("source"), consumerSettings))
                .args("--producer.config", Folders.writeSettings(folder.resolve("target"), producerSettings))
                .args(options);
    }

    /** Number N goes, without a key, to partition N modulo {@code partitions}. */
    private static void write(String topic, int partitions, int from, int end) {
        try (var producer = source.producer(Map.of())) {
            for (int n = from; n < end; n++) {
                producer.send(new ProducerRecord<>(topic, n % partitions, null, bytes("" + n)));
            }
        }
    }

    /** A record may come twice, but never for the first time after a later one of its partition. */
    private static void assertFirstCopiesInOrder(
            List<ConsumerRecord<byte[], byte[]>> copies, int partitions, int from, int end) {
        for (int i = 0; i < partitions; i++) {
            int partition = i;
            int[] found = copies.stream()
                    .mapToInt(MirrorMakerIT::number)
                    .filter(n -> n >= from && n % partitions == partition)
                    .distinct()
                    .toArray();
            assertThat(found)
                    .isEqualTo(IntStream.range(from, end)
                            .filter(n -> n % partitions == partition)
                            .toArray());
        }
    }

    private static long committed(String group) {
        return source
                .admin(admin -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .values()
                .stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    private static void awaitAtTarget(String topic, int count) {
        Patience.await(count + " records in " + topic)
                .untilAsserted(() -> assertThat(target.readAll(topic)).hasSizeGreaterThanOrEqualTo(count));
    }

    private static void awaitSame(String topic) {
        Map<Integer, List<String>> originals = contents(source.readCommitted(topic));
        Patience.await("a copy of " + topic)
                .untilAsserted(() -> assertThat(contents(target.readAll(topic))).isEqualTo(originals));
    }

    private static Map<Integer, List<String>> contents(List<ConsumerRecord<byte[], byte[]>> records) {
        Map<Integer, List<String>> byPartition = new TreeMap<>();
        records.forEach(record -> byPartition
                .computeIfAbsent(record.partition(), first -> new ArrayList<>())
                .add(Arrays.deepToString(new Object[] {
                    record.timestamp(),
                    record.key(),
                    record.value(),
                    record.headers().toArray()
                })));
        return byPartition;
    }

    private static int number(ConsumerRecord<byte[], byte[]> record) {
        return Integer.parseInt(new String(record.value(), UTF_8));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
