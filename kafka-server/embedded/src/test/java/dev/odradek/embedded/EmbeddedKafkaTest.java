package dev.odradek.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.errors.TopicExistsException;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.network.HostPort;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.spi.SLF4JServiceProvider;

class EmbeddedKafkaTest {
    /** The JDK starts these once, for the whole JVM. */
    private static final String JDK_THREADS = "CompletableFutureDelayScheduler|ForkJoinPool\\.commonPool.*";

    private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();

    @AfterEach
    void noThreadIsLeft() {
        await().pollInSameThread()
                .atMost(Duration.ofSeconds(8))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !threadsBefore.contains(thread))
                        .map(Thread::getName)
                        .allMatch(name -> name.matches(JDK_THREADS)));
    }

    @Test
    void recordsOutliveTheRestartOfTheOnlyBrokerAndCloseLeavesNoSocketOrFile() throws Exception {
        EmbeddedKafka kafka = EmbeddedKafka.brokers(1).start();
        String address = kafka.bootstrapServers();
        try (kafka) {
            kafka.createTopic("kept", 1);
            send(kafka, "before");
            kafka.restartBroker(0);
            send(kafka, "after");

            assertThat(kafka.bootstrapServers()).isEqualTo(address);
            assertThat(read(kafka, 2)).containsExactly("before", "after");
            assertThatThrownBy(() -> kafka.createTopic("kept", 1)).isInstanceOf(TopicExistsException.class);
            assertThatThrownBy(() -> kafka.stopBroker(1)).hasMessageContaining("0 to 0");
        }

        assertThat(kafka.folder()).doesNotExist();
        assertRefuses(address);
        assertRefuses(kafka.zooKeeperConnect());
        assertThatThrownBy(() -> kafka.restartBroker(0)).hasMessageContaining("closed");
    }

    @Test
    void eachOfThreeBrokersCanBeAwayInTurn() throws Exception {
        try (var kafka = EmbeddedKafka.brokers(3).with("min.insync.replicas", 2).start()) {
            kafka.createTopic("kept", 1);
            for (int id = 0; id < 3; id++) {
                kafka.stopBroker(id);
                assertRefuses(kafka.bootstrapServers().split(",", -1)[id]);
                send(kafka, "without " + id);
                kafka.restartBroker(id);
            }

            assertThat(read(kafka, 3)).containsExactly("without 0", "without 1", "without 2");
        }
    }

    @Test
    void aWrongSettingIsNamedAndStopsWhatHadStarted() {
        assertThatThrownBy(EmbeddedKafka.brokers(2).with(1, "num.partitions", "many")::start)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("num.partitions");
        assertThatThrownBy(() -> EmbeddedKafka.brokers(1).with("log.dirs", "data"))
                .hasMessageContaining("log.dirs");
        assertThatThrownBy(() -> EmbeddedKafka.brokers(0)).hasMessageContaining("at least 1");
    }

    @Test
    void bringsNoLoggingBackend() {
        assertThat(ServiceLoader.load(SLF4JServiceProvider.class)).isEmpty();
    }

    @SuppressWarnings("AddressSelection") // The host is an address, not a name.
    private static void assertRefuses(String address) {
        int port = HostPort.parse(address).port();
        assertThatThrownBy(() -> new Socket(InetAddress.getByName(EmbeddedKafka.HOST), port).close())
                .isInstanceOf(ConnectException.class);
    }

    private static void send(EmbeddedKafka kafka, String value) throws Exception {
        Map<String, Object> settings = Map.of("bootstrap.servers", kafka.bootstrapServers());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("kept", value)).get();
        }
    }

    private static List<String> read(EmbeddedKafka kafka, int count) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", kafka.bootstrapServers(), "group.id", "readers", "auto.offset.reset", "earliest");
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of("kept"));
            await().pollInSameThread().atMost(Duration.ofSeconds(60)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return values.size() >= count;
            });
        }
        return values;
    }
}
