package dev.odradek.tests.security;

import static dev.odradek.tests.harness.Implementation.UNDER_TEST;
import static dev.odradek.tests.harness.Listener.SHORT_SESSIONS;
import static dev.odradek.tests.harness.Listener.SHORT_SESSION_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.producer.KafkaProducer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.serialization.StringSerializer;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import dev.odradek.tests.harness.Login;
import dev.odradek.tests.harness.Mechanism;
import dev.odradek.tests.harness.Patience;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Producers keep requests in flight on a listener whose logins soon end. */
class ReauthenticationIT {
    private static final Login LOGIN = Login.of(SHORT_SESSIONS, Mechanism.SCRAM_SHA_256, Visitor.NAME);
    private static final Duration PAUSE = Duration.ofMillis(2);

    @Test
    void apachesClientLogsInAgainAndLosesNothing() {
        try (var visitor = new Visitor(UNDER_TEST);
                var producer = Cluster.sharedSecure(UNDER_TEST).clients(LOGIN).producer(Map.of())) {
            List<String> sent = new ArrayList<>();

            Patience.await("two more logins").pollInterval(PAUSE).until(() -> {
                String value = String.valueOf(sent.size());
                sent.add(value);
                producer.send(new org.apache.kafka.clients.producer.ProducerRecord<>(
                        visitor.topic, value.getBytes(StandardCharsets.UTF_8)));
                return reauthentications(producer) >= 2;
            });
            producer.flush();

            assertThat(visitor.storedValues()).isEqualTo(sent);
        }
    }

    private static double reauthentications(Producer<?, ?> producer) {
        return producer.metrics().values().stream()
                .filter(metric -> metric.metricName().name().equals("successful-reauthentication-total"))
                .mapToDouble(metric -> (double) metric.metricValue())
                .sum();
    }

    /**
     * Without retries, a connection that the broker closes fails a record. That may happen when a stalled machine delays
     * a request past the session's end, but it would happen in every session to a client that did not log in again.
     */
    @ParameterizedTest
    @MethodSource("dev.odradek.tests.security.LoginIT#brokers")
    void ourClientOutlastsSessionsWithoutAFailedRequest(Implementation broker) {
        try (var visitor = new Visitor(broker)) {
            Map<String, Object> settings =
                    visitor.settings(LOGIN.with("enable.idempotence", false).with("retries", 0));
            try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
                // Each is larger than a batch, so that they travel as several requests at once.
                var record = new ProducerRecord<String, String>(visitor.topic, "x".repeat(20_000));

                Patience.await("two sessions without a failure")
                        .pollInterval(PAUSE)
                        .during(Duration.ofMillis(2L * SHORT_SESSION_MS))
                        .until(() -> allSucceed(List.of(producer.send(record), producer.send(record))));
            }
        }
    }

    private static boolean allSucceed(List<Future<?>> sent) throws InterruptedException {
        try {
            for (Future<?> acknowledgement : sent) {
                acknowledgement.get();
            }
            return true;
        } catch (ExecutionException e) {
            return false;
        }
    }
}
