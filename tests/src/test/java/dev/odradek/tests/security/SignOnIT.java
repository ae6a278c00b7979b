package dev.odradek.tests.security;

import static dev.odradek.providers.IdentityProvider.claims;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.serialization.ByteArraySerializer;
import dev.odradek.providers.IdentityProvider;
import dev.odradek.providers.Kdc;
import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Listener;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Program;
import dev.odradek.tests.harness.RunningProgram;
import dev.odradek.tests.harness.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** OAUTHBEARER and GSSAPI, on a broker of ours and one of Apache's that log in to each other by Kerberos. */
class SignOnIT {
    private static final List<Implementation> BROKERS = List.of(Implementation.ODRADEK, Implementation.APACHE_3);
    private static final String PREFIX = "listener.name.sasl_plaintext.";
    private static final String OAUTH_CLASSES = "org.apache.kafka.common.security.oauthbearer.";
    private static final String INVALID_TOKEN = "{\"status\":\"invalid_token\"}";
    private static final byte[] VALUE = "value".getBytes(UTF_8);

    @TempDir
    static Path folder;

    @AutoClose
    private static IdentityProvider provider;

    @AutoClose
    private static Kdc kdc;

    private static Cluster cluster;
    private static Path keytab;

    enum Client {
        OURS,
        APACHES
    }

    @BeforeAll
    static void start() {
        provider = new IdentityProvider();
        kdc = new Kdc(folder);
        keytab = kdc.newKeytab("alice");
        cluster = Cluster.of(BROKERS)
                .withListeners(Listener.PLAINTEXT, Listener.SASL_PLAINTEXT)
                .withKerberos(kdc.krb5Conf())
                .with("inter.broker.listener.name", Listener.SASL_PLAINTEXT)
                // No broker is stopped, so nothing is gained by a session that a busy machine can lose.
                .with("zookeeper.session.timeout.ms", 60_000)
                .with("sasl.enabled.mechanisms", "GSSAPI,OAUTHBEARER")
                .with("sasl.mechanism.inter.broker.protocol", "GSSAPI")
                .with("sasl.kerberos.service.name", "kafka")
                .with(
                        PREFIX + "gssapi.sasl.jaas.config",
                        Kdc.jaasEntry("kafka/localhost", kdc.newKeytab("kafka/localhost")))
                .with("sasl.oauthbearer.jwks.endpoint.url", provider.url("/keys"))
                .with("sasl.oauthbearer.expected.audience", IdentityProvider.AUDIENCE)
                // Apache's broker wants a token of its own even where it never shows one.
                .with(
                        PREFIX + "oauthbearer.sasl.jaas.config",
                        IdentityProvider.jaasEntry("unsecuredLoginStringClaim_sub=\"unused\""))
                .with(
                        PREFIX + "oauthbearer.sasl.server.callback.handler.class",
                        OAUTH_CLASSES + "secured.OAuthBearerValidatorCallbackHandler")
                .start();
        for (Implementation leader : BROKERS) {
            int id = BROKERS.indexOf(leader);
            cluster.clients().createTopic(new NewTopic(leader.name(), Map.of(0, List.of(id, 1 - id))));
        }
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Server broker(Implementation implementation) {
        return cluster.broker(BROKERS.indexOf(implementation));
    }

    private static String address(Implementation broker) {
        return broker(broker).address(Listener.SASL_PLAINTEXT).replace("127.0.0.1", "localhost");
    }

    private static Login byKeytab(String name, Path keytab) {
        return Login.anonymous(Listener.SASL_PLAINTEXT)
                .with("sasl.kerberos.service.name", "kafka")
                .with("sasl.jaas.config", Kdc.jaasEntry(name, keytab));
    }

    private static Login byTokenFrom(Object url, String options) {
        return Login.anonymous(Listener.SASL_PLAINTEXT)
                .with("sasl.mechanism", "OAUTHBEARER")
                .with("sasl.login.callback.handler.class", OAUTH_CLASSES + "OAuthBearerLoginCallbackHandler")
                .with("sasl.oauthbearer.token.endpoint.url", url)
                .with("sasl.jaas.config", IdentityProvider.jaasEntry(options));
    }

    private static Login byClientSecret(String secret) {
        return byTokenFrom(provider.url("/token"), "clientId=shop clientSecret=\"" + secret + "\" extension_trace=a");
    }

    private static Login byToken(String token) {
        Path file = Folders.write(folder.resolve(UUID.randomUUID().toString()), List.of(token));
        // Apache's client shares one token among all whose JAAS entries are equal.
        return byTokenFrom(file.toUri(), "unique=\"" + file + "\"");
    }

    /** To the topic that this broker leads and the other one copies. Returns the record's offset. */
    private static long produce(Client client, Implementation broker, Login login) throws Exception {
        Clients clients = new Clients(address(broker), login.settings());
        Map<String, Object> settings = Map.of("enable.idempotence", false, "acks", "all");
        if (client == Client.OURS) {
            try (var producer =
                    new KafkaProducer<>(clients.with(settings), new ByteArraySerializer(), new ByteArraySerializer())) {
                return producer.send(new ProducerRecord<>(broker.name(), VALUE))
                        .get(60, SECONDS)
                        .offset();
            }
        }
        try (var producer = clients.producer(settings)) {
            return producer.send(new org.apache.kafka.clients.producer.ProducerRecord<>(broker.name(), VALUE))
                    .get(60, SECONDS)
                    .offset();
        }
    }

    @ParameterizedTest
    @CsvSource({"OURS, ODRADEK", "OURS, APACHE_3", "APACHES, ODRADEK"})
    void aClientLogsInByEachMechanism(Client client, Implementation broker) throws Exception {
        long first = produce(client, broker, byKeytab("alice", keytab));
        assertThat(produce(client, broker, byClientSecret("shop-secret"))).isGreaterThan(first);
    }

    @ParameterizedTest
    @CsvSource({"OURS, ODRADEK", "OURS, APACHE_3", "APACHES, ODRADEK"})
    void expiredAndWronglySignedTokensAreRefused(Client client, Implementation broker) {
        for (String token : List.of(provider.sign(claims("bob", -600)), provider.signWrongly(claims("bob", 600)))) {
            assertThatThrownBy(() -> produce(client, broker, byToken(token)))
                    .hasStackTraceContaining("SaslAuthenticationException")
                    .hasMessageContaining(INVALID_TOKEN)
                    .hasMessageNotContaining(token);
            assertThat(broker(Implementation.ODRADEK).process().output()).doesNotContain(token);
        }
    }

    @Test
    void theUnsignedTokenOfApachesDefaultHandlerIsRefused() {
        Login unsigned = Login.anonymous(Listener.SASL_PLAINTEXT)
                .with("sasl.mechanism", "OAUTHBEARER")
                .with(
                        "sasl.jaas.config",
                        IdentityProvider.jaasEntry(
                                "unsecuredLoginStringClaim_sub=admin unsecuredLoginStringClaim_aud=kafka"));
        assertThatThrownBy(() -> produce(Client.APACHES, Implementation.ODRADEK, unsigned))
                .hasMessageContaining(INVALID_TOKEN);
    }

    @Test
    void aWrongClientSecretFailsOurClientsCall() {
        assertThatThrownBy(() -> produce(Client.OURS, Implementation.ODRADEK, byClientSecret("hunter2")))
                .hasMessageContainingAll("SaslAuthenticationException", "invalid_client")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @EnumSource
    void aWrongKeytabIsRefused(Client client) {
        Path outdated = kdc.newKeytab("carol");
        kdc.newKeytab("carol");
        assertThatThrownBy(() -> produce(client, Implementation.ODRADEK, byKeytab("carol", outdated)))
                .hasStackTraceContaining("Checksum failed");
    }

    private static Program kcat(String mechanism) {
        return new Program("kcat", "kcat", "-b", address(Implementation.ODRADEK), "-Xbroker.address.family=v4")
                .args("-Xsecurity.protocol=SASL_PLAINTEXT", "-Xsasl.mechanism=" + mechanism, "-L", "-m", 60);
    }

    @Test
    @Tag("other-clients")
    void kcatLogsInByKerberos() {
        // MIT's library gets the ticket by itself, so that kcat need not run kinit.
        String listing = kcat("GSSAPI")
                .args("-Xsasl.kerberos.min.time.before.relogin=0")
                .env("KRB5_CONFIG", kdc.krb5Conf())
                .env("KRB5_CLIENT_KTNAME", keytab)
                .env("KRB5CCNAME", folder.resolve("kcat-tickets"))
                .run()
                .assertSucceeded()
                .stdout();
        assertThat(listing).contains("topic \"ODRADEK\"");
    }

    /** Debian's build lacks OIDC, and so has no other kind. */
    @Test
    @Tag("other-clients")
    void kcatsUnsignedTokenIsRefused() {
        try (RunningProgram kcat = kcat("OAUTHBEARER")
                .args("-Xenable.sasl.oauthbearer.unsecure.jwt=true", "-Xsasl.oauthbearer.config=principal=admin")
                .start()) {
            assertThat(kcat.awaitOutput(INVALID_TOKEN).output()).doesNotContain("topic \"ODRADEK\"");
        }
    }
}
