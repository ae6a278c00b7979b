package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.UNDER_TEST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.consumer.KafkaConsumer;
import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.serialization.StringDeserializer;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.tests.harness.ApacheKafka;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Folders;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Keys;
import dev.odradek.tests.harness.Listener;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Mechanism;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each client logs in by certificate, PLAIN and both SCRAMs, and is taken for who it is. */
class LoginIT {
    @TempDir
    Path folder;

    static List<Implementation> brokers() {
        return List.of(UNDER_TEST, APACHE_3);
    }

    @Test
    void apachesClientLogsIn() throws IOException, ExecutionException, InterruptedException {
        try (var visitor = new Visitor(UNDER_TEST)) {
            List<String> files = settingsFiles(visitor);
            List<String> arguments = new ArrayList<>(files);
            arguments.add(0, visitor.topic);

            LoginDriver.main(arguments.toArray(String[]::new));

            assertThat(visitor.storedValues()).isEqualTo(files);
        }
    }

    @Test
    void apachesNewestClientLogsIn() {
        try (var visitor = new Visitor(UNDER_TEST)) {
            List<String> files = settingsFiles(visitor);

            ApacheKafka.V4
                    .tool(LoginDriver.class.getName(), visitor.topic, files)
                    .run()
                    .assertSucceeded();

            assertThat(visitor.storedValues()).isEqualTo(files);
        }
    }

    private List<String> settingsFiles(Visitor visitor) {
        return Visitor.logins().stream()
                .map(login -> Folders.writeSettings(folder.resolve(login.toString()), visitor.settings(login)))
                .map(Path::toString)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("brokers")
    void ourClientLogsInAndReadsWhatItWrote(Implementation broker) throws ExecutionException, InterruptedException {
        try (var visitor = new Visitor(broker)) {
            for (Login login : Visitor.logins()) {
                // Larger than a TLS record, and than the limit on frames before the login.
                String value = login + ".".repeat(600_000);
                Map<String, Object> settings = visitor.settings(login);
                try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                    long offset = producer.send(new ProducerRecord<>(visitor.topic, value))
                            .get()
                            .offset();

                    assertThat(read(settings, visitor.topic, offset).equals(List.of(value)))
                            .as("%s gets its record back", login)
                            .isTrue();
                }
            }
        }
    }

    private static List<String> read(Map<String, Object> settings, String topic, long offset) {
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            var partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            consumer.seek(partition, offset);
            List<String> values = new ArrayList<>();
            Patience.await("a record").until(() -> {
                consumer.poll(Duration.ofSeconds(1)).forEach(record -> values.add(record.value()));
                return !values.isEmpty();
            });
            return values;
        }
    }

    @Tag("other-clients")
    @Test
    void kcatLogsIn() {
        try (var visitor = new Visitor(UNDER_TEST)) {
            for (Login login : Visitor.logins()) {
                kcat(login).args("-P", "-t", visitor.topic).run(login + "\n").assertSucceeded();
            }

            assertThat(kcat(Login.of(Listener.SASL_SSL, Visitor.NAME))
                            .args("-C", "-e", "-t", visitor.topic)
                            .run()
                            .assertSucceeded()
                            .stdout()
                            .lines())
                    .isEqualTo(Visitor.logins().stream().map(Login::toString).toList());
        }
    }

    private static Program kcat(Login login) {
        String mechanism = login.settings().get("sasl.mechanism");
        String pem = login.settings().get("ssl.keystore.location");
        List<String> credentials = mechanism == null
                ? List.of("-Xssl.key.location=" + pem, "-Xssl.certificate.location=" + pem)
                : List.of(
                        "-Xsasl.mechanism=" + mechanism,
                        "-Xsasl.username=" + Visitor.NAME,
                        "-Xsasl.password=" + Login.passwordOf(Visitor.NAME));
        return new Program(
                        "kcat", "kcat", "-b", Cluster.sharedSecure(UNDER_TEST).bootstrapServers(login.listener()))
                .args("-Xsecurity.protocol=" + login.listener().protocol(), "-Xssl.ca.location=" + Keys.authority())
                .args(credentials);
    }

    @Tag("other-clients")
    @Test
    void kafkaPythonLogsInWithTheOlderHandshake() {
        List<String> mechanisms =
                Arrays.stream(Mechanism.values()).map(Mechanism::saslName).toList();
        try (var visitor = new Visitor(UNDER_TEST)) {
            Program.python("kafka_python_login.py")
                    .args(Cluster.sharedSecure(UNDER_TEST).bootstrapServers(Listener.SASL_PLAINTEXT), visitor.topic)
                    .args(Visitor.NAME, Login.passwordOf(Visitor.NAME), mechanisms)
                    .run()
                    .assertSucceeded();

            assertThat(visitor.storedValues()).isEqualTo(mechanisms);
        }
    }
}
