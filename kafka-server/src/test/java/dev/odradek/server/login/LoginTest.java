package dev.odradek.server.login;

import static dev.odradek.server.login.SaslBrokers.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.clients.admin.Admin;
import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.admin.ScramCredentialInfo;
import dev.odradek.clients.admin.ScramMechanism;
import dev.odradek.clients.admin.UserScramCredentialDeletion;
import dev.odradek.clients.admin.UserScramCredentialUpsertion;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.clients.producer.RecordMetadata;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.errors.DuplicateResourceException;
import dev.odradek.common.errors.IllegalSaslStateException;
import dev.odradek.common.errors.SaslAuthenticationException;
import dev.odradek.common.errors.UnsupportedSaslMechanismException;
import dev.odradek.common.quota.ClientQuotaAlteration;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ApiVersionsRequest;
import dev.odradek.protocol.message.CreateTopicsRequest;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.SaslAuthenticateResponse;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest {
    private static final String ALICE = "\0alice\0sécret";

    @AutoClose
    private static SaslBrokers brokers;

    @BeforeAll
    static void start(@TempDir Path folder) {
        brokers = new SaslBrokers(folder);
    }

    @Test
    void aCredentialWorksOnEveryBrokerFromItsCreationToItsDeletion() throws Exception {
        String name = "zoë/a,b=2C c";
        Map<String, Object> user = brokers.client("USERS", "SCRAM-SHA-512", name, "pässwörd€,");
        var info = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4100);
        var deletion = new UserScramCredentialDeletion(name, info.mechanism());
        try (Admin admin = Admin.create(brokers.client("USERS", "PLAIN", "alice", "sécret"))) {
            var upsertion = new UserScramCredentialUpsertion(name, info, "pässwörd€,");
            assertThatThrownBy(admin.alterUserScramCredentials(List.of(upsertion, deletion))
                            .all()::get)
                    .hasCauseInstanceOf(DuplicateResourceException.class);
            admin.alterUserScramCredentials(List.of(upsertion)).all().get();

            assertThat(admin.describeUserScramCredentials()
                            .description(name)
                            .get()
                            .credentialInfos())
                    .containsExactly(info);
            for (int id = 0; id < 2; id++) {
                user.put("bootstrap.servers", "127.0.0.1:" + brokers.port(id, "USERS"));
                await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> topics(user));
            }

            admin.alterUserScramCredentials(List.of(deletion)).all().get();
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThatThrownBy(() -> topics(user))
                            .hasCauseInstanceOf(SaslAuthenticationException.class));
        }
    }

    @ParameterizedTest
    @CsvSource({"PLAIN,alice", "SCRAM-SHA-512,broker"})
    void anUnknownUserIsToldTheSameAsOneWithAWrongPassword(String mechanism, String known) {
        List<String> messages = new ArrayList<>();
        for (String name : List.of(known, "nobody")) {
            assertThatThrownBy(() -> topics(brokers.client("USERS", mechanism, name, "hunter2")))
                    .cause()
                    .isInstanceOf(SaslAuthenticationException.class)
                    .hasMessageNotContaining("hunter2")
                    .satisfies(refusal -> messages.add(refusal.getMessage()));
        }
        assertThat(messages.get(0)).isEqualTo(messages.get(1));
    }

    @Test
    void anUnknownUserHasTheSameSaltOnEveryBrokerAndTheUsualIterations() throws IOException {
        assertThat(saltAndIterations(0, "nobody"))
                .endsWith(",i=4100")
                .isEqualTo(saltAndIterations(1, "nobody"))
                .isNotEqualTo(saltAndIterations(0, "no-one"));
    }

    @Test
    void aClientOnTheWrongPortOrWithTheWrongMechanismIsToldTheRemedy() {
        assertThatThrownBy(() -> topics(Map.of("bootstrap.servers", "127.0.0.1:" + brokers.port(0, "USERS"))))
                .hasCauseInstanceOf(IllegalSaslStateException.class)
                .hasMessageContaining("SASL_PLAINTEXT, sasl.mechanism to one of [PLAIN, SCRAM-SHA-512]");
        assertThatThrownBy(() -> topics(brokers.client("OPEN", "PLAIN", "alice", "sécret")))
                .hasCauseInstanceOf(IllegalSaslStateException.class)
                .hasMessageContaining("does not take SASL");
        assertThatThrownBy(() -> topics(brokers.client("USERS", "SCRAM-SHA-256", "alice", "sécret")))
                .hasCauseInstanceOf(UnsupportedSaslMechanismException.class)
                .hasMessageContaining("[PLAIN, SCRAM-SHA-512]");
    }

    @Test
    void bareTokensFollowVersion0OfTheHandshake() throws IOException {
        try (RawClient client = brokers.connect("USERS")) {
            client.handshake("PLAIN", 0);
            client.sendFrame(ALICE.getBytes(UTF_8).length, ALICE.getBytes(UTF_8));

            assertThat(client.readFrame()).isEmpty();
            assertThat(client.call(new MetadataRequest(), 1).brokers()).hasSize(2);
        }
        try (RawClient client = brokers.connect("USERS")) {
            client.handshake("PLAIN", 0);
            client.sendFrame(0, new byte[0]);

            assertThat(client.isClosedByBroker()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"sécret,true", "wrong,false"})
    void aRequestBehindALoginRunsOnlyIfThatSucceeds(String password, boolean runs) throws Exception {
        String topic = "pipelined-" + runs;
        var token = RawClient.token("\0alice\0" + password);
        var create = new CreateTopicsRequest();
        create.topics()
                .add(new CreateTopicsRequest.Topic()
                        .name(topic)
                        .numPartitions(1)
                        .replicationFactor(1));
        try (RawClient client = brokers.connect("USERS")) {
            client.handshake("PLAIN", 1);
            client.send(1, token, create);

            assertThat(client.read(token, 1).errorCode() == ErrorCode.NONE).isEqualTo(runs);
            assertThat(client.isClosedByBroker()).isNotEqualTo(runs);
        }
    }

    @Test
    void aLargeFrameOrSilenceBeforeLoginClosesTheConnection() throws IOException {
        try (RawClient large = brokers.connect("USERS");
                RawClient silent = brokers.connect("HASTY")) {
            large.sendFrame(524_289, new byte[0]);

            assertThat(large.isClosedByBroker()).isTrue();
            assertThat(silent.isClosedByBroker()).isTrue();
        }
    }

    @Test
    void aStrangerCannotSpendTheQuotaOfTheClientIdThatItClaims() throws Exception {
        setRequestQuotaOfRawClients(1e-9);
        try (RawClient user = brokers.connect("USERS");
                RawClient stranger = brokers.connect("USERS")) {
            logIn(user, ALICE);
            await().atMost(PATIENCE)
                    .until(() -> user.call(new ApiVersionsRequest(), 1).throttleTimeMs() > 0);
            assertThat(stranger.call(new ApiVersionsRequest(), 1).throttleTimeMs())
                    .isZero();
        } finally {
            setRequestQuotaOfRawClients(null);
        }
    }

    private static void setRequestQuotaOfRawClients(@Nullable Double percentage) throws Exception {
        var change = new ClientQuotaAlteration(
                new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, "raw")),
                List.of(new ClientQuotaAlteration.Op("request_percentage", percentage)));
        try (Admin admin = Admin.create(brokers.client("USERS", "PLAIN", "bob", "b"))) {
            admin.alterClientQuotas(List.of(change)).all().get();
        }
    }

    @Test
    void aSessionIsRenewedOnlyAsTheSameUser() throws IOException {
        try (RawClient client = brokers.connect("USERS")) {
            logIn(client, ALICE);

            assertThat(logIn(client, ALICE).sessionLifetimeMs()).isEqualTo(3_600_000);
            assertThat(client.call(new MetadataRequest(), 1).brokers()).hasSize(2);
            assertThat(logIn(client, "\0bob\0b").errorCode()).isEqualTo(ErrorCode.SASL_AUTHENTICATION_FAILED);
            assertThat(client.isClosedByBroker()).isTrue();
        }
    }

    @Test
    void aSessionIsRenewedOnlyByTheSameMechanism() throws IOException {
        try (RawClient client = brokers.connect("USERS")) {
            logIn(client, ALICE);

            assertThat(client.handshake("SCRAM-SHA-512", 1).errorCode())
                    .isEqualTo(ErrorCode.UNSUPPORTED_SASL_MECHANISM);
            assertThat(client.isClosedByBroker()).isTrue();
        }
    }

    @Test
    void aSessionThatIsNotRenewedIsClosed() throws IOException {
        try (RawClient client = brokers.connect("BRIEF")) {
            assertThat(logIn(client, ALICE).sessionLifetimeMs()).isEqualTo(500);

            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThatThrownBy(() -> client.call(new MetadataRequest(), 1))
                            .isInstanceOfAny(EOFException.class, SocketException.class));
        }
    }

    @Test
    void replicatedWritesKeepTheirOrderThroughSeveralSessions() throws Exception {
        try (Admin admin = Admin.create(brokers.client("USERS", "PLAIN", "bob", "b"))) {
            var topic = new NewTopic("ordered", 1, (short) 2).configs(Map.of("min.insync.replicas", "2"));
            admin.createTopics(List.of(topic)).all().get();
        }
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        try (var producer = new KafkaProducer<>(
                brokers.client("BRIEF", "PLAIN", "bob", "b"), new StringSerializer(), new StringSerializer())) {
            // Each poll is a millisecond or more, so these span at least two sessions.
            await().atMost(PATIENCE.multipliedBy(2))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> {
                        sent.add(producer.send(new ProducerRecord<>("ordered", "value")));
                        return sent.size() == 1000;
                    });
        }
        for (int i = 0; i < sent.size(); i++) {
            assertThat(sent.get(i).get().offset()).isEqualTo(i);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "sasl.mechanism.inter.broker.protocol=SCRAM-SHA-256                   | has only [PLAIN, SCRAM-SHA-512]",
                "sasl.mechanism.inter.broker.protocol=PLAIN                           | gives no username",
                "listener.name.users.scram-sha-512.sasl.jaas.config=                  | no JAAS entry says as whom",
                "listener.name.brief.plain.sasl.jaas.config=                          | has no users",
                "listener.name.brief.plain.sasl.jaas.config=acme.Ldap required;       | not one of Kafka's own",
                "listener.name.brief.plain.sasl.server.callback.handler.class=acme.H  | not one of Kafka's own",
                "listener.name.brief.sasl.enabled.mechanisms=                         | Nobody could log in"
            })
    void settingsThatCannotWorkStopTheStart(String setting, String message) {
        assertThatThrownBy(() -> brokers.start(9, setting).close())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aClientsTextCannotForgeALogLine() {
        assertThat(LoginLog.printable("zoë\nWARN\u001b[2J")).isEqualTo("zoë\\u000aWARN\\u001b[2J");
    }

    private static String saltAndIterations(int broker, String name) throws IOException {
        try (RawClient client = new RawClient(brokers.port(broker, "USERS"))) {
            client.handshake("SCRAM-SHA-512", 1);
            String challenge =
                    new String(client.authenticate("n,,n=" + name + ",r=x").authBytes(), UTF_8);
            return challenge.substring(challenge.indexOf(",s="));
        }
    }

    private static SaslAuthenticateResponse logIn(RawClient client, String token) throws IOException {
        client.handshake("PLAIN", 1);
        return client.authenticate(token);
    }

    private static Set<String> topics(Map<String, Object> settings) throws Exception {
        try (Admin admin = Admin.create(settings)) {
            return admin.listTopics().names().get();
        }
    }
}
