package dev.odradek.server;

import static dev.odradek.certificates.StoreFormat.PEM;
import static dev.odradek.certificates.StoreFormat.PKCS12;
import static dev.odradek.server.TlsBrokers.HOST;
import static dev.odradek.server.TlsBrokers.LOCATION;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.certificates.Authority;
import dev.odradek.certificates.Certified;
import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.AlterConfigOp;
import dev.odradek.clients.admin.ConfigEntry;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.common.errors.ClusterAuthorizationException;
import dev.odradek.common.errors.SslAuthenticationException;
import dev.odradek.common.serialization.ByteArrayDeserializer;
import dev.odradek.common.serialization.ByteArraySerializer;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.Endpoint;
import io.netty.util.NetUtil;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsClusterTest {
    private static Authority authority;
    private static Authority stranger;

    @AutoClose
    private static TlsBrokers brokers;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        authority = new Authority(folder, "authority");
        stranger = new Authority(folder, "stranger");
        brokers = new TlsBrokers(folder, authority);
    }

    @Test
    void registersEachListenersProtocol() {
        assertThat(brokers.endpoints(0))
                .extracting(Endpoint::securityProtocol)
                .containsExactly("SSL", "SSL", "SSL", "SSL", "PLAINTEXT", "SSL");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void recordsOfAnySizeAreReplicatedAndReadBack(int leader) throws Exception {
        TopicPartition partition = new TopicPartition("led-by-" + leader, 0);
        try (Admin admin = Admin.create(brokers.alice(leader))) {
            admin.createTopics(List.of(new NewTopic(partition.topic(), Map.of(0, List.of(leader, 1 - leader)))
                            .configs(Map.of("min.insync.replicas", "2"))))
                    .all()
                    .get();
        }
        Random random = new Random(leader);
        List<byte[]> sent = new ArrayList<>();
        try (var producer =
                new KafkaProducer<>(brokers.alice(leader), new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < 12; i++) {
                sent.add(new byte[i % 8 == 0 ? 900_000 : random.nextInt(20_000)]);
                random.nextBytes(sent.get(i));
                producer.send(new ProducerRecord<>(partition.topic(), sent.get(i)))
                        .get();
            }
        }
        List<byte[]> read = new ArrayList<>();
        try (var consumer = consumer(brokers.alice(leader))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            await().atMost(Duration.ofMinutes(1))
                    .pollInSameThread()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        consumer.poll(Duration.ofMillis(100)).forEach(record -> read.add(record.value()));
                        return read.size() >= sent.size();
                    });
        }
        assertThat(Arrays.deepEquals(read.toArray(), sent.toArray())).isTrue();
    }

    private static KafkaConsumer<byte[], byte[]> consumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Test
    void aListenerStartsWithWhatZooKeeperHoldsForIt() throws Exception {
        assertRefused(brokers.client(0, "GUARDED", null), "client certificate");
        try (Admin admin = Admin.create(brokers.client(0, "GUARDED", authority.issue("CN=alice")))) {
            assertThat(admin.describeCluster().nodes().get()).hasSize(2);
        }
    }

    @Test
    void aCertificateNamesItsUser() {
        try (Admin admin = Admin.create(brokers.client(0, "MUTUAL", authority.issue("CN=bob")))) {
            assertThatThrownBy(() ->
                            admin.describeLogDirs(List.of(0)).allDescriptions().get())
                    .hasCauseInstanceOf(ClusterAuthorizationException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aFailedHandshakeEndsTheCallWithItsRemedy(int id) {
        assertRefused(with(brokers.client(id, "OPEN", null), stranger.trustSettings(PEM)), "is not trusted");
        assertRefused(
                with(
                        brokers.client(id, "OPEN", null),
                        Map.of(
                                "bootstrap.servers",
                                "localhost:" + brokers.address(id, "OPEN").port())),
                "does not name the host localhost");
        assertRefused(brokers.client(id, "MUTUAL", null), "client certificate");
        assertRefused(brokers.client(id, "MUTUAL", stranger.issue("CN=alice")), "client certificate");
        assertRefused(brokers.client(id, "PLAIN", null), "does not speak TLS");
        assertRefused(Map.of("bootstrap.servers", brokers.address(id, "OPEN").toString()), "speaks TLS");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theCheckOfHostNamesCanBeSwitchedOff(int id) throws Exception {
        Map<String, String> unchecked = Map.of(
                "bootstrap.servers",
                "localhost:" + brokers.address(id, "OPEN").port(),
                "ssl.endpoint.identification.algorithm",
                "",
                "ssl.protocol",
                "TLSv1.2");
        try (Admin admin = Admin.create(with(brokers.client(id, "OPEN", null), unchecked))) {
            assertThat(admin.describeCluster().nodes().get()).hasSize(2);
        }
    }

    private static Map<String, Object> with(Map<String, Object> settings, Map<String, String> more) {
        settings.putAll(more);
        return settings;
    }

    private static void assertRefused(Map<String, Object> settings, String remedy) {
        try (Admin admin = Admin.create(settings)) {
            assertThatThrownBy(() -> admin.listTopics().names().get())
                    .cause()
                    .isInstanceOf(SslAuthenticationException.class)
                    .hasMessageContaining(remedy);
        }
    }

    @Test
    void producersAndConsumersHearOfARefusalToo() {
        Map<String, Object> settings = brokers.client(0, "MUTUAL", null);
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
                var assigned = consumer(settings);
                var subscribed = consumer(with(settings, Map.of("group.id", "refused")))) {
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("any", new byte[1]))
                            .get())
                    .hasCauseInstanceOf(SslAuthenticationException.class);
            assigned.assign(List.of(new TopicPartition("any", 0)));
            assigned.seek(new TopicPartition("any", 0), 0);
            assertThatThrownBy(() -> assigned.poll(Duration.ofMinutes(1)))
                    .isInstanceOf(SslAuthenticationException.class);
            subscribed.subscribe(List.of("any"));
            assertThatThrownBy(() -> subscribed.poll(Duration.ofMinutes(1)))
                    .isInstanceOf(SslAuthenticationException.class);
        }
    }

    @Test
    void aSilentClientIsClosedAtTheHandshakesDeadline() throws Exception {
        try (Socket silent =
                new Socket(NetUtil.LOCALHOST4, brokers.address(0, "QUICK").port())) {
            silent.setSoTimeout(60_000);
            assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(100);
        }
    }

    @Test
    void aChangedFileIsNoticed() throws Exception {
        Certified next = authority.issue("CN=broker", HOST);
        Files.copy(next.pemFile(), brokers.openKeys(1), REPLACE_EXISTING);

        await().atMost(Duration.ofMinutes(1)).until(() -> brokers.shownBy(1).equals(next.certificate()));
    }

    @Test
    void aStoreIsReplacedThroughTheSettingsOnlyIfItIsFit() throws Exception {
        try (Admin admin = Admin.create(brokers.alice(0))) {
            Certified samePath = authority.issue("CN=broker", HOST);
            Files.copy(samePath.pemFile(), brokers.openKeys(0), REPLACE_EXISTING);
            setKeys(admin, "open", brokers.openKeys(0));
            assertThat(brokers.shownBy(0)).isEqualTo(samePath.certificate());

            assertNotTaken(admin, "open", authority.issueExpired("CN=broker", HOST), "expired");
            assertNotTaken(admin, "open", authority.issue("CN=other", HOST), "same subject");
            assertNotTaken(admin, "open", authority.issue("CN=broker", "elsewhere"), "lacks the names [127.0.0.1]");
            assertNotTaken(admin, "opne", samePath, "has only the listeners");
            assertNotTaken(admin, "mutual", stranger.issue("CN=broker", HOST), "is not trusted");
            assertThat(brokers.shownBy(0)).isEqualTo(samePath.certificate());

            Certified otherPath = authority.issue("CN=broker", HOST, "more");
            setKeys(admin, "open", otherPath.pemFile());
            await().atMost(Duration.ofMinutes(1)).until(() -> brokers.shownBy(0).equals(otherPath.certificate()));
        }
    }

    private static void assertNotTaken(Admin admin, String listener, Certified keys, String reason) {
        assertThatThrownBy(() -> setKeys(admin, listener, keys.pemFile())).hasMessageContaining(reason);
    }

    private static void setKeys(Admin admin, String listener, Path file) throws Exception {
        var edit = new AlterConfigOp(
                new ConfigEntry("listener.name." + listener + "." + LOCATION, file.toString()),
                AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.BROKER, "0"), List.of(edit)))
                .all()
                .get();
    }

    @Test
    void aBrokerWhoseCertificateLacksItsHostDoesNotStart() throws Exception {
        Map<String, String> settings = brokers.settings(2);
        settings.putAll(authority.issue("CN=broker", "elsewhere").keySettings(PKCS12));

        assertThatThrownBy(() -> Broker.start(BrokerConfig.of(settings), System.err::println))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("Listener MUTUAL", "does not name the host 127.0.0.1");
    }
}
