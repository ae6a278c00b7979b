package dev.odradek.server;

import static dev.odradek.certificates.StoreFormat.JKS;
import static dev.odradek.certificates.StoreFormat.PEM;
import static dev.odradek.certificates.StoreFormat.PKCS12;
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
import dev.odradek.network.HostPort;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.metadata.BrokerInfo;
import dev.odradek.server.metadata.Endpoint;
import dev.odradek.server.zk.ConfigEntity;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkClient;
import io.netty.util.NetUtil;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two brokers with TLS between them. Broker 0 has the native engine where that loads, and broker 1 the JDK's. */
class TlsClusterTest {
    private static final String HOST = "127.0.0.1";
    private static final String LOCATION = "ssl.keystore.location";
    private static final List<Broker> BROKERS = new ArrayList<>();

    @TempDir
    static Path folder;

    private static Authority authority;
    private static Authority stranger;
    private static TestingServer zooKeeper;
    private static Map<Integer, BrokerInfo> cluster;

    @BeforeAll
    static void start() throws Exception {
        authority = new Authority(folder, "authority");
        stranger = new Authority(folder, "stranger");
        zooKeeper = new TestingServer(
                new InstanceSpec(null, -1, -1, -1, true, -1, -1, -1, Map.of("clientPortAddress", HOST)), true);
        for (int id = 0; id < 2; id++) {
            BrokerConfig config = BrokerConfig.of(brokerSettings(id));
            storeGuardedListener(config, id);
            BROKERS.add(Broker.start(config, System.err::println));
        }
        for (Broker broker : BROKERS) {
            cluster = broker.when(view -> view.brokers().size() == 2, 60_000)
                    .get()
                    .brokers();
        }
    }

    /** Only ZooKeeper knows this listener's store, the password, and that clients must show a certificate. */
    private static void storeGuardedListener(BrokerConfig config, int id) {
        Map<String, String> wanted = new HashMap<>(Map.of("listener.name.guarded.ssl.client.auth", "required"));
        authority
                .issue("CN=guarded", HOST)
                .keySettings(JKS)
                .forEach((key, value) -> wanted.put("listener.name.guarded." + key, value));
        try (ZkClient zk = ZkClient.connect(config)) {
            new ConfigStore(zk)
                    .update(
                            ConfigEntity.broker(id),
                            stored -> config.passwords().encodeNew(stored, wanted));
        }
    }

    private static Map<String, String> brokerSettings(int id) throws Exception {
        Map<String, String> settings = new HashMap<>(authority.trustSettings(JKS));
        settings.putAll(authority.issue("CN=broker", HOST).keySettings(PEM));
        settings.put("broker.id", String.valueOf(id));
        settings.put("zookeeper.connect", zooKeeper.getConnectString());
        settings.put("log.dirs", folder.resolve("data-" + id).toString());
        settings.put("controlled.shutdown.enable", "false");
        settings.put(
                "listeners",
                "MUTUAL://%1$s:0,CONTROL://%1$s:0,OPEN://%1$s:0,QUICK://%1$s:0,PLAIN://%1$s:0,GUARDED://%1$s:0"
                        .formatted(HOST));
        settings.put(
                "listener.security.protocol.map",
                "MUTUAL:SSL,CONTROL:SSL,OPEN:SSL,QUICK:SSL,PLAIN:PLAINTEXT,GUARDED:SSL");
        settings.put("inter.broker.listener.name", "MUTUAL");
        settings.put("control.plane.listener.name", "CONTROL");
        settings.put("ssl.provider", id == 0 ? "" : "SunJSSE");
        settings.put("ssl.client.auth", "required");
        settings.put("ssl.principal.mapping.rules", "RULE:^CN=(\\w+)(,.*)?$/$1/L");
        settings.put("listener.name.open.ssl.client.auth", "none");
        settings.put(
                "listener.name.open." + LOCATION,
                Files.copy(Path.of(settings.get(LOCATION)), openKeys(id)).toString());
        settings.put("listener.name.quick.ssl.handshake.timeout.ms", "1");
        settings.put("listener.name.guarded.ssl.client.auth", "none");
        settings.put("listener.name.guarded." + LOCATION, "long-gone.pem");
        settings.put("password.encoder.secret", "encoder");
        settings.put("authorizer.class.name", "kafka.security.authorizer.AclAuthorizer");
        settings.put("super.users", "User:broker;User:alice");
        return settings;
    }

    private static Path openKeys(int id) {
        return folder.resolve("open-" + id + ".pem");
    }

    @AfterAll
    static void stop() throws Exception {
        BROKERS.forEach(Broker::close);
        zooKeeper.close();
    }

    private static HostPort address(int id, String listener) {
        return cluster.get(id).addressOn(listener);
    }

    private static Map<String, Object> client(int id, String listener, Certified own) {
        Map<String, Object> settings = new HashMap<>(authority.trustSettings(PEM));
        settings.putAll(own == null ? Map.of() : own.keySettings(PEM));
        settings.put("bootstrap.servers", address(id, listener).toString());
        settings.put("security.protocol", "SSL");
        settings.put("ssl.provider", id == 0 ? "" : "SunJSSE");
        return settings;
    }

    private static Map<String, Object> alice(int id) {
        return client(id, "MUTUAL", authority.issue("CN=Alice,O=Shop"));
    }

    @Test
    void registersEachListenersProtocol() {
        assertThat(cluster.get(0).endpoints())
                .extracting(Endpoint::securityProtocol)
                .containsExactly("SSL", "SSL", "SSL", "SSL", "PLAINTEXT", "SSL");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void recordsOfAnySizeAreReplicatedAndReadBack(int leader) throws Exception {
        TopicPartition partition = new TopicPartition("led-by-" + leader, 0);
        try (Admin admin = Admin.create(alice(leader))) {
            admin.createTopics(List.of(new NewTopic(partition.topic(), Map.of(0, List.of(leader, 1 - leader)))
                            .configs(Map.of("min.insync.replicas", "2"))))
                    .all()
                    .get();
        }
        Random random = new Random(leader);
        List<byte[]> sent = new ArrayList<>();
        try (var producer = new KafkaProducer<>(alice(leader), new ByteArraySerializer(), new ByteArraySerializer())) {
            for (int i = 0; i < 12; i++) {
                sent.add(new byte[i % 8 == 0 ? 900_000 : random.nextInt(20_000)]);
                random.nextBytes(sent.get(i));
                producer.send(new ProducerRecord<>(partition.topic(), sent.get(i)))
                        .get();
            }
        }
        List<byte[]> read = new ArrayList<>();
        try (var consumer = consumer(alice(leader))) {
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
        assertRefused(client(0, "GUARDED", null), "client certificate");
        try (Admin admin = Admin.create(client(0, "GUARDED", authority.issue("CN=alice")))) {
            assertThat(admin.describeCluster().nodes().get()).hasSize(2);
        }
    }

    @Test
    void aCertificateNamesItsUser() {
        try (Admin admin = Admin.create(client(0, "MUTUAL", authority.issue("CN=bob")))) {
            assertThatThrownBy(() ->
                            admin.describeLogDirs(List.of(0)).allDescriptions().get())
                    .hasCauseInstanceOf(ClusterAuthorizationException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aFailedHandshakeEndsTheCallWithItsRemedy(int id) {
        assertRefused(with(client(id, "OPEN", null), stranger.trustSettings(PEM)), "is not trusted");
        assertRefused(
                with(
                        client(id, "OPEN", null),
                        Map.of(
                                "bootstrap.servers",
                                "localhost:" + address(id, "OPEN").port())),
                "does not name the host localhost");
        assertRefused(client(id, "MUTUAL", null), "client certificate");
        assertRefused(client(id, "MUTUAL", stranger.issue("CN=alice")), "client certificate");
        assertRefused(client(id, "PLAIN", null), "does not speak TLS");
        assertRefused(Map.of("bootstrap.servers", address(id, "OPEN").toString()), "speaks TLS");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theCheckOfHostNamesCanBeSwitchedOff(int id) throws Exception {
        Map<String, String> unchecked = Map.of(
                "bootstrap.servers",
                "localhost:" + address(id, "OPEN").port(),
                "ssl.endpoint.identification.algorithm",
                "",
                "ssl.protocol",
                "TLSv1.2");
        try (Admin admin = Admin.create(with(client(id, "OPEN", null), unchecked))) {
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
        Map<String, Object> settings = client(0, "MUTUAL", null);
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
        try (Socket silent = new Socket(NetUtil.LOCALHOST4, address(0, "QUICK").port())) {
            silent.setSoTimeout(60_000);
            assertThat(silent.getInputStream().readAllBytes()).hasSizeLessThan(100);
        }
    }

    @Test
    void aChangedFileIsNoticed() throws Exception {
        Certified next = authority.issue("CN=broker", HOST);
        Files.copy(Path.of(next.keySettings(PEM).get(LOCATION)), openKeys(1), REPLACE_EXISTING);

        await().atMost(Duration.ofMinutes(1)).until(() -> shownBy(1).equals(next.certificate()));
    }

    @Test
    void aStoreIsReplacedThroughTheSettingsOnlyIfItIsFit() throws Exception {
        try (Admin admin = Admin.create(alice(0))) {
            Certified samePath = authority.issue("CN=broker", HOST);
            Files.copy(Path.of(samePath.keySettings(PEM).get(LOCATION)), openKeys(0), REPLACE_EXISTING);
            setKeys(admin, "open", openKeys(0).toString());
            assertThat(shownBy(0)).isEqualTo(samePath.certificate());

            assertNotTaken(admin, "open", authority.issueExpired("CN=broker", HOST), "expired");
            assertNotTaken(admin, "open", authority.issue("CN=other", HOST), "same subject");
            assertNotTaken(admin, "open", authority.issue("CN=broker", "elsewhere"), "lacks the names [127.0.0.1]");
            assertNotTaken(admin, "opne", samePath, "has only the listeners");
            assertNotTaken(admin, "mutual", stranger.issue("CN=broker", HOST), "is not trusted");
            assertThat(shownBy(0)).isEqualTo(samePath.certificate());

            Certified otherPath = authority.issue("CN=broker", HOST, "more");
            setKeys(admin, "open", otherPath.keySettings(PEM).get(LOCATION));
            await().atMost(Duration.ofMinutes(1)).until(() -> shownBy(0).equals(otherPath.certificate()));
        }
    }

    private static void assertNotTaken(Admin admin, String listener, Certified keys, String reason) {
        assertThatThrownBy(() -> setKeys(admin, listener, keys.keySettings(PEM).get(LOCATION)))
                .hasMessageContaining(reason);
    }

    private static void setKeys(Admin admin, String listener, String path) throws Exception {
        var edit = new AlterConfigOp(
                new ConfigEntry("listener.name." + listener + "." + LOCATION, path), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.BROKER, "0"), List.of(edit)))
                .all()
                .get();
    }

    private static Certificate shownBy(int id) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        Path store = Path.of(authority.trustSettings(JKS).get("ssl.truststore.location"));
        trust.init(KeyStore.getInstance(store.toFile(), Certified.PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        try (var socket = (SSLSocket) context.getSocketFactory()
                .createSocket(HOST, address(id, "OPEN").port())) {
            return socket.getSession().getPeerCertificates()[0];
        }
    }

    @Test
    void aBrokerWhoseCertificateLacksItsHostDoesNotStart() throws Exception {
        Map<String, String> settings = brokerSettings(2);
        settings.putAll(authority.issue("CN=broker", "elsewhere").keySettings(PKCS12));

        assertThatThrownBy(() -> Broker.start(BrokerConfig.of(settings), System.err::println))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("Listener MUTUAL", "does not name the host 127.0.0.1");
    }
}
