package dev.odradek.tests.applications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.applications.Shop.Order;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Apache Kafka Streams, unmodified, under steady input. Its caches are off, so each order gives one record in each
 * output topic, and a reader of committed records sees any update that is lost or repeated.
 */
class StreamsIT {
    private static final String APPLICATION_ID = "orders-app";
    private static final String TEXT = "org.apache.kafka.common.serialization.Serdes$StringSerde";
    private static final List<String> OUTPUTS = List.of("counts", "paid", "totals");
    private static final int PARTITIONS = 2;

    @TempDir
    private Path folder;

    private final List<ConsumerRecord<byte[], byte[]>> results = new ArrayList<>();

    @Test
    void resultsAreExactAfterBrokersAndTheApplicationAreKilled() throws InterruptedException {
        try (Cluster cluster = compactingCluster()) {
            createTopics(cluster);
            Program application = application(cluster);
            try (var reader = readerOfOutputs(cluster);
                    Shop shop = new Shop(cluster.clients())) {
                try (RunningProgram first = application.start()) {
                    awaitResultsFor(shop.sold() + 1, reader, first);
                    Server victim = transactionCoordinator(cluster);
                    victim.kill();
                    awaitResultsFor(shop.sold() + 1, reader, first);
                    victim.start();
                    cluster.clients().awaitFullIsr("__consumer_offsets");
                }
                // The application is killed too at this point, and leaves its transaction to its successor.
                groupCoordinator(cluster).kill();
                try (RunningProgram second = application.start()) {
                    awaitResultsFor(shop.sold() + 1, reader, second);
                    List<Order> orders = shop.finish();
                    awaitResultsFor(orders.size(), reader, second);
                    await("the end of the results", reader, second, () -> isAtEnd(reader));
                    assertExact(orders);
                }
            }
        }
    }

    /** Stores and coordinators are restored from logs that have been compacted while transactions were open. */
    private static Cluster compactingCluster() {
        return Cluster.of(3)
                .with("transaction.state.log.num.partitions", 3)
                .with("log.roll.ms", 2000)
                .with("log.cleaner.backoff.ms", 500)
                .with("log.cleaner.min.cleanable.ratio", 0.01)
                .start();
    }

    private Program application(Cluster cluster) {
        Path settings = Folders.writeSettings(
                folder.resolve("streams.properties"),
                Map.ofEntries(
                        entry("bootstrap.servers", cluster.bootstrapServers()),
                        entry("application.id", APPLICATION_ID),
                        entry("processing.guarantee", "exactly_once_v2"),
                        entry("state.dir", folder.resolve("state")),
                        entry("default.key.serde", TEXT),
                        entry("default.value.serde", TEXT),
                        entry("statestore.cache.max.bytes", 0),
                        entry("commit.interval.ms", 500),
                        entry("repartition.purge.interval.ms", 1000),
                        entry("main.consumer.group.instance.id", "only"),
                        entry("main.consumer.session.timeout.ms", 10_000),
                        entry("main.consumer.heartbeat.interval.ms", 500)));
        return ApacheKafka.V4.application("streams", OrdersApplication.class.getName(), settings);
    }

    private static void createTopics(Cluster cluster) {
        List<NewTopic> topics = Stream.concat(Stream.of("orders", "payments"), OUTPUTS.stream())
                .map(name -> new NewTopic(name, PARTITIONS, (short) 3))
                .toList();
        cluster.clients().admin(admin -> admin.createTopics(topics).all());
    }

    private static KafkaConsumer<byte[], byte[]> readerOfOutputs(Cluster cluster) {
        var reader = cluster.clients()
                .consumer(Map.of(
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        10_000));
        reader.assign(OUTPUTS.stream()
                .flatMap(topic -> IntStream.range(0, PARTITIONS).mapToObj(index -> new TopicPartition(topic, index)))
                .toList());
        return reader;
    }

    private static Server transactionCoordinator(Cluster cluster) {
        return cluster.broker(
                cluster.clients().admin(admin -> admin.listTransactions().allByBrokerId()).entrySet().stream()
                        .filter(listed -> !listed.getValue().isEmpty())
                        .findAny()
                        .orElseThrow()
                        .getKey());
    }

    private static Server groupCoordinator(Cluster cluster) {
        return cluster.broker(cluster.clients()
                .admin(admin ->
                        admin.describeConsumerGroups(List.of(APPLICATION_ID)).all())
                .get(APPLICATION_ID)
                .coordinator()
                .id());
    }

    private void awaitResultsFor(int orders, KafkaConsumer<byte[], byte[]> reader, RunningProgram application) {
        await(
                "results for " + orders + " orders",
                reader,
                application,
                () -> OUTPUTS.stream().allMatch(topic -> recordsOf(topic).count() >= orders));
    }

    private void await(
            String what, KafkaConsumer<byte[], byte[]> reader, RunningProgram application, BooleanSupplier condition) {
        Patience.await(what)
                .failFast("the application ended", () -> !application.isAlive())
                .until(() -> {
                    reader.poll(Duration.ofMillis(100)).forEach(results::add);
                    return condition.getAsBoolean();
                });
    }

    private static boolean isAtEnd(KafkaConsumer<byte[], byte[]> reader) {
        return reader.endOffsets(reader.assignment()).entrySet().stream()
                .allMatch(end -> reader.position(end.getKey()) >= end.getValue());
    }

    private void assertExact(List<Order> orders) {
        OUTPUTS.forEach(topic -> assertThat(recordsOf(topic).count()).as(topic).isEqualTo(orders.size()));

        Map<String, List<String>> counts = valuesByKey("counts");
        orders.stream()
                .collect(groupingBy(Order::customer))
                .forEach((customer, own) -> assertThat(counts.get(customer))
                        .as(customer)
                        .isEqualTo(IntStream.rangeClosed(1, own.size())
                                .mapToObj(Integer::toString)
                                .toList()));

        Map<String, List<String>> paid = valuesByKey("paid");
        orders.forEach(order -> assertThat(paid.get(order.id()))
                .containsExactly(order.customer() + " " + order.amount() + " " + order.receipt()));

        Map<String, List<String>> totals = valuesByKey("totals");
        orders.stream()
                .collect(groupingBy(StreamsIT::windowOf))
                .forEach((window, own) -> assertThat(totals.get(window))
                        .as(window)
                        .hasSameSizeAs(own)
                        .endsWith(Long.toString(
                                own.stream().mapToLong(Order::amount).sum())));
    }

    private static String windowOf(Order order) {
        return order.customer() + "@" + (order.timeMs() - order.timeMs() % OrdersApplication.WINDOW_MS);
    }

    private Map<String, List<String>> valuesByKey(String topic) {
        return recordsOf(topic)
                .collect(groupingBy(
                        record -> new String(record.key(), UTF_8),
                        mapping(record -> new String(record.value(), UTF_8), toList())));
    }

    private Stream<ConsumerRecord<byte[], byte[]>> recordsOf(String topic) {
        return results.stream().filter(record -> record.topic().equals(topic));
    }
}
