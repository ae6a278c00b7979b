package dev.odradek.tests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.ListOffsetsOptions;
import dev.odradek.clients.admin.OffsetSpec;
import dev.odradek.clients.internal.ClientKeys;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.IsolationLevel;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.header.Header;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.network.BrokerLink;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.Security;
import dev.odradek.network.Transport;
import dev.odradek.protocol.BufferRecords;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Installation;
import dev.odradek.tests.harness.Outcome;
import dev.odradek.tests.harness.Patience;
import io.netty.buffer.Unpooled;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionToolsIT {
    private static Cluster cluster;
    private static Map<String, Object> address;

    /** Without the check, a write that no coordinator knows of is taken, and hangs. */
    @BeforeAll
    static void start() {
        cluster = Cluster.of(1)
                .with("transaction.partition.verification.enable", false)
                .start();
        address = Map.of("bootstrap.servers", cluster.bootstrapServers());
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void showsWhatApachesToolShowsAndAbortsOnlyWhatHangs() throws Exception {
        cluster.clients().createTopic("held", 1);
        Map<String, Object> settings = new HashMap<>(address);
        settings.put("transactional.id", "live");
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
                Admin admin = Admin.create(address)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("held", "open")).get();
            writeWithoutCoordinator("held");

            assertThat(sameAsApache("list")).containsPattern("live *\t0 *\t\\d+ *\tOngoing");
            assertThat(sameAsApache("describe --transactional-id live")).contains("held-0");
            assertThat(sameAsApache("describe-producers --topic held --partition 0"))
                    .hasLineCount(3);
            assertThat(sameAsApache("find-hanging --broker-id 0 --max-transaction-timeout 0"))
                    .hasLineCount(2)
                    .containsPattern("held *\t0 *\t4242 ");

            transactions("abort --topic held --partition 0 --start-offset 7").assertFailedWith("offset 7 of held-0");
            transactions("describe --transactional-id nobody").assertFailedWith("'nobody'", "no such");
            transactions("abort --topic held --partition 0 --start-offset 1").assertSucceeded();
            assertThat(transactions("find-hanging --topic held --max-transaction-timeout 0")
                            .stdout())
                    .hasLineCount(1);

            admin.fenceProducers(List.of("live")).all().get();
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
            var held = new TopicPartition("held", 0);
            var stable = admin.listOffsets(
                    Map.of(held, OffsetSpec.latest()), new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
            assertThat(stable.partitionResult(held).get().offset()).isEqualTo(4);
        }
    }

    @Test
    void deletesRecordsAsApachesToolDoes(@TempDir Path folder) throws Exception {
        cluster.clients().createTopic("trimmed", 1);
        try (var producer = new KafkaProducer<>(address, new StringSerializer(), new StringSerializer())) {
            Stream.of("a", "b", "c").forEach(value -> producer.send(new ProducerRecord<>("trimmed", value)));
        }
        Path file = folder.resolve("offsets.json");
        String entry = "{\"partitions\": [{\"topic\": \"trimmed\", \"partition\": %d, \"offset\": %d}]}";
        Object[] arguments = {"--bootstrap-server", cluster.bootstrapServers(), "--offset-json-file", file};
        Supplier<Outcome> delete = () -> Installation.CHECKOUT
                .script("kafka-delete-records.sh", arguments)
                .run();

        Files.writeString(file, entry.formatted(0, 2));
        assertThat(delete.get().assertSucceeded().stdout())
                .endsWith("trimmed-0\tlow_watermark: 2\n")
                .isEqualTo(ApacheKafka.V3
                        .tool("org.apache.kafka.tools.DeleteRecordsCommand")
                        .args(arguments)
                        .run()
                        .stdout());
        Files.writeString(file, entry.formatted(0, 4));
        delete.get().assertFailedWith("trimmed-0", "out of range");
        Files.writeString(file, entry.formatted(1, 0));
        delete.get().assertFailedWith("Nothing was deleted", "trimmed-1");
    }

    @Test
    void theLoadToolCommitsAllThatItWrites() {
        cluster.clients().createTopic("loaded", 1);
        Installation.CHECKOUT
                .script(
                        "kafka-producer-perf-test.sh",
                        withAddress("--topic loaded --num-records 50 --record-size 1"
                                + " --throughput 500 --transaction-duration-ms 20 --transactional-id load"))
                .run()
                .assertSucceeded();

        Patience.await("the last commit")
                .untilAsserted(() -> assertThat(
                                transactions("describe --transactional-id load").stdout())
                        .contains("CompleteCommit"));
    }

    private static void writeWithoutCoordinator(String topic) throws Exception {
        var bytes = Unpooled.buffer();
        BatchBuilder batch = new BatchBuilder(bytes, Compression.NONE);
        batch.append(System.currentTimeMillis() - 1000, null, new byte[1], new Header[0]);
        batch.closeTransactional(4242, 0, 0);
        var request = new ProduceRequest()
                .transactionalId("gone")
                .acks(-1)
                .timeoutMs(30_000)
                .topicData(List.of(new ProduceRequest.Topic()
                        .name(topic)
                        .partitionData(List.of(new ProduceRequest.Partition().records(new BufferRecords(bytes))))));
        var loops = Transport.eventLoops("stray-write", 1);
        try (var link = new BrokerLink(
                loops.next(),
                ClientKeys.address(cluster.bootstrapServers()),
                new ConnectionOptions("stray", 30_000, -1, -1, Security.NONE))) {
            var answer = link.send(request, 30_000)
                    .get()
                    .responses()
                    .get(0)
                    .partitionResponses()
                    .get(0);
            assertThat(answer.errorCode()).isEqualTo(ErrorCode.NONE);
        } finally {
            loops.shutdownGracefully(0, 1, TimeUnit.SECONDS);
        }
    }

    /** Apart from the order of the rows, and the time that passes between the two. */
    private static String sameAsApache(String arguments) {
        String ours = transactions(arguments).assertSucceeded().stdout();
        String apaches = ApacheKafka.V3
                .tool("org.apache.kafka.tools.TransactionsCommand")
                .args(withAddress(arguments))
                .run()
                .assertSucceeded()
                .stdout();
        assertThat(timeless(ours)).isEqualTo(timeless(apaches));
        return ours;
    }

    private static List<String> timeless(String table) {
        return table.lines()
                .map(line -> line.replaceFirst("\\d+ *(?=\theld-0|\t$(?<=^held.{0,99}))", "ELAPSED"))
                .sorted()
                .toList();
    }

    private static Outcome transactions(String arguments) {
        return Installation.CHECKOUT
                .script("kafka-transactions.sh", withAddress(arguments))
                .run();
    }

    private static Object[] withAddress(String arguments) {
        return ("--bootstrap-server " + cluster.bootstrapServers() + " " + arguments).split(" ");
    }
}
