package dev.odradek.tests.faults;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Apache's producer goes on with a new leader while it still waits for the former one's answer. */
class LostAnswerIT {
    private static final String TOPIC = "overtaken";
    private static final int LATER_BATCHES = 12;
    private static final int PATIENCE_S = 30;

    @AutoClose
    private final Cluster cluster = Cluster.of(3).withProxies().start();

    private static Future<RecordMetadata> send(KafkaProducer<byte[], byte[]> producer, int partition) {
        return producer.send(new ProducerRecord<>(TOPIC, partition, null, new byte[1]));
    }

    private static long offsetOf(Future<RecordMetadata> sent) throws Exception {
        return sent.get(PATIENCE_S, SECONDS).offset();
    }

    private void resetClientsOf(int broker) {
        Proxy proxy = cluster.proxies(broker).toBroker();
        proxy.reset(caller -> caller == Proxy.CLIENTS);
        proxy.heal();
    }

    @Test
    void aBatchThatManyHaveOvertakenGetsItsFirstOffset() throws Exception {
        cluster.clients()
                .createTopic(
                        new NewTopic(TOPIC, Map.of(0, List.of(0, 1, 2), 1, List.of(1, 2, 0), 2, List.of(2, 1, 0))));
        try (var producer =
                cluster.clients().producer(Map.of("request.timeout.ms", 60_000, "delivery.timeout.ms", 90_000))) {
            for (int partition = 0; partition < 3; partition++) {
                offsetOf(send(producer, partition));
            }
            Path copy = cluster.broker(1).dataDir().resolve(TOPIC + "-0").resolve("00000000000000000000.log");
            long bytesBefore = Files.size(copy);
            Proxy formerLeader = cluster.proxies(0).toBroker();
            formerLeader.holdAnswers(caller -> caller == Proxy.CLIENTS);
            Future<RecordMetadata> unanswered = send(producer, 0);
            Patience.await("the batch is copied and its answer held")
                    .until(() -> Files.size(copy) > bytesBefore && formerLeader.hits() > 0);

            cluster.broker(0).stop();
            // A lost connection makes the producer ask for the leaders, and it asks broker 1, where nothing is in
            // flight.
            Patience.await("the producer knows the new leader").until(() -> {
                offsetOf(send(producer, 2));
                resetClientsOf(2);
                return producer.partitionsFor(TOPIC).stream()
                        .anyMatch(it -> it.partition() == 0
                                && it.leader() != null
                                && it.leader().id() == 1);
            });
            for (int i = 0; i < LATER_BATCHES; i++) {
                assertThat(offsetOf(send(producer, 0))).isEqualTo(2 + i);
            }
            assertThat(unanswered).isNotDone();
            resetClientsOf(0);

            assertThat(offsetOf(unanswered)).isEqualTo(1);
            assertThat(offsetOf(send(producer, 0))).isEqualTo(2 + LATER_BATCHES);
        }
    }
}
