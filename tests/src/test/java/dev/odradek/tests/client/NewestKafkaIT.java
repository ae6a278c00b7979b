package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Implementation;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Our clients on Apache Kafka 4, which has dropped old versions of the protocol. */
class NewestKafkaIT extends Cases {
    private static Cluster kafka4;

    NewestKafkaIT() {
        super(kafka4);
    }

    @BeforeAll
    static void start() {
        kafka4 = Cluster.of(List.of(Implementation.APACHE_4)).start();
    }

    @AfterAll
    static void stop() {
        if (kafka4 != null) {
            kafka4.close();
        }
    }

    @Test
    void aGroupReadsCommitsAndResumes() {
        createTopic(1);
        write(first, "a", "b");
        try (var consumer = member()) {
            assertThat(values(2, consumer)).containsExactly("a", "b");
        }
        try (var producer = producer("compression.type", "zstd")) {
            producer.send(new ProducerRecord<>(topic, "c"));
        }

        var resumed = member();
        assertThat(values(1, resumed)).containsExactly("c");
        assertThat(resumed.endOffsets(List.of(first))).containsEntry(first, 3L);
    }
}
