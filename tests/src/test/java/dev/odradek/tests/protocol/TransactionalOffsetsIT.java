package dev.odradek.tests.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.tests.harness.Clients;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.junit.jupiter.api.Test;

/** A consume-transform-produce worker of Apache's clients that stalls while its partition goes to another. */
class TransactionalOffsetsIT {
    private static final String NAME = "stalled-worker";
    private static final TopicPartition INPUT = new TopicPartition(NAME, 0);

    private final Clients clients = Cluster.shared().clients();

    @Test
    void theSuccessorWaitsForTheOpenTransactionAndTheWorkerCommitsNoFurther() {
        clients.createTopic(NAME, 1);
        try (var producer = clients.producer(Map.of("transactional.id", NAME));
                var successor = consumer()) {
            producer.initTransactions();
            producer.beginTransaction();
            ConsumerGroupMetadata former;
            try (var worker = consumer()) {
                join(worker);
                former = worker.groupMetadata();
                producer.sendOffsetsToTransaction(Map.of(INPUT, new OffsetAndMetadata(5)), former);
            }
            join(successor);
            assertThatThrownBy(() -> successor.committed(Set.of(INPUT), Duration.ofMillis(500)))
                    .isInstanceOf(TimeoutException.class);

            producer.commitTransaction();
            assertThat(successor.committed(Set.of(INPUT)).get(INPUT).offset()).isEqualTo(5);

            producer.beginTransaction();
            assertThatThrownBy(() -> producer.sendOffsetsToTransaction(Map.of(INPUT, new OffsetAndMetadata(9)), former))
                    .isInstanceOf(CommitFailedException.class);
            producer.abortTransaction();
            assertThat(successor.committed(Set.of(INPUT)).get(INPUT).offset()).isEqualTo(5);
        }
    }

    private KafkaConsumer<byte[], byte[]> consumer() {
        return clients.consumer(Map.of("group.id", NAME, "enable.auto.commit", false));
    }

    private static void join(KafkaConsumer<byte[], byte[]> consumer) {
        consumer.subscribe(List.of(NAME));
        Patience.await("the consumer gets the partition").until(() -> {
            consumer.poll(Duration.ofMillis(50));
            return consumer.assignment().contains(INPUT);
        });
    }
}
