package dev.odradek.tests.operation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Segments;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlushIT {
    @ParameterizedTest
    @ValueSource(strings = {"1", "all"})
    void writesThatWaitForASyncAreAnsweredAndReplicated(String acks) throws Exception {
        String topic = "flushed-" + acks;
        Clients clients = Cluster.shared().clients();
        clients.createTopic(
                new NewTopic(topic, 1, (short) 3).configs(Map.of("flush.messages", "1", "segment.bytes", "5000")));
        try (var producer = clients.producer(Map.of("acks", acks))) {
            for (int offset = 0; offset < 50; offset++) {
                assertThat(producer.send(new ProducerRecord<>(topic, new byte[500]))
                                .get()
                                .offset())
                        .isEqualTo(offset);
            }
        }
        Segments.awaitIdentical(Cluster.shared().brokers(), topic, 0);
    }
}
