package dev.odradek.tests.protocol;

import static dev.odradek.tests.harness.Implementation.APACHE_3;
import static dev.odradek.tests.harness.Implementation.ODRADEK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.AddPartitionsToTxnRequest;
import dev.odradek.protocol.message.EndTxnRequest;
import dev.odradek.protocol.message.InitProducerIdRequest;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The coordinator, as Apache's 3.9.2 clients see it. Each test's topic and transactional id have the same name. */
class TransactionsIT {
    private static final int PARTITIONS = 3;

    @Nested
    class OnAHealthyCluster {
        private final Cluster cluster = Cluster.shared();
        private final Users users = new Users(cluster);

        @AfterEach
        void stop() {
            users.close();
        }

        @Test
        void readCommittedShowsCommitsAndStopsAtAnOpenTransaction() {
            String name = "txn-outcomes";
            var producer = users.start(name, Map.of());
            write(producer, name, "committed").commitTransaction();
            write(producer, name, "aborted").abortTransaction();
            write(producer, name, "open");

            assertThat(users.readCommitted(name)).containsExactlyElementsOf(everywhere("committed"));
            assertThat(cluster.clients().readAll(name)).hasSize(3 * PARTITIONS);
            assertThat(users.describe(name).topicPartitions()).hasSize(PARTITIONS);
            assertThat(list(TransactionState.ONGOING)).contains(name);
            assertThat(list(TransactionState.EMPTY)).doesNotContain(name);

            producer.commitTransaction();
            users.await(name, TransactionState.COMPLETE_COMMIT);
            assertThat(users.readCommitted(name)).containsExactlyElementsOf(everywhere("committed", "open"));
        }

        @Test
        void aSecondProducerFencesTheFirstAndAbortsItsTransaction() throws IOException {
            String name = "txn-fenced";
            var first = write(users.start(name, Map.of()), name, "first");
            TransactionDescription fenced = users.describe(name);
            write(users.producer(name, Map.of()), name, "second").commitTransaction();

            assertThatThrownBy(first::commitTransaction).isInstanceOf(ProducerFencedException.class);
            users.await(name, TransactionState.COMPLETE_COMMIT);
            assertThat(users.readCommitted(name)).containsExactlyElementsOf(everywhere("second"));
            try (Wire wire = new Wire(cluster.broker(fenced.coordinatorId()))) {
                var end = new EndTxnRequest()
                        .transactionalId(name)
                        .producerId(fenced.producerId())
                        .producerEpoch(fenced.producerEpoch());
                var init = new InitProducerIdRequest()
                        .transactionalId(name)
                        .transactionTimeoutMs(1000)
                        .producerId(fenced.producerId())
                        .producerEpoch(fenced.producerEpoch());
                assertThat(wire.call(end, 1).errorCode()).isEqualTo(ErrorCode.INVALID_PRODUCER_EPOCH);
                assertThat(wire.call(init, 3).errorCode()).isEqualTo(ErrorCode.INVALID_PRODUCER_EPOCH);
                assertThat(wire.call(init, 4).errorCode()).isEqualTo(ErrorCode.PRODUCER_FENCED);
                assertThat(wire.call(init.transactionTimeoutMs(900_001)).errorCode())
                        .isEqualTo(ErrorCode.INVALID_TRANSACTION_TIMEOUT);
            }
        }

        @Test
        void anAbandonedTransactionTimesOut() {
            String name = "txn-abandoned";
            var producer = users.start(name, Map.of("transaction.timeout.ms", 500));
            write(producer, name, "abandoned");

            users.await(name, TransactionState.COMPLETE_ABORT);
            assertThatThrownBy(producer::commitTransaction).isInstanceOf(ProducerFencedException.class);
            write(users.producer(name, Map.of()), name, "later").commitTransaction();
            users.await(name, TransactionState.COMPLETE_COMMIT);
            assertThat(users.readCommitted(name)).containsExactlyElementsOf(everywhere("later"));
        }

        @Test
        void everyLeaderRefusesAWriteThatComesAfterTheAbort() throws IOException {
            String name = "txn-late";
            write(users.start(name, Map.of()), name, "aborted").abortTransaction();
            users.await(name, TransactionState.COMPLETE_ABORT);

            users.assertLateWritesAreRefused(name, name);
        }

        @Test
        void partitionsAreAddedAllOrNone() throws IOException {
            String name = "txn-all-or-none";
            users.start(name, Map.of());
            TransactionDescription holder = users.describe(name);
            var request = new AddPartitionsToTxnRequest()
                    .v3AndBelowTransactionalId(name)
                    .v3AndBelowProducerId(holder.producerId())
                    .v3AndBelowProducerEpoch(holder.producerEpoch())
                    .v3AndBelowTopics(List.of(
                            new AddPartitionsToTxnRequest.Topic().name(name).partitions(List.of(0, PARTITIONS))));

            try (Wire wire = new Wire(cluster.broker(holder.coordinatorId()))) {
                assertThat(wire.call(request, 0)
                                .resultsByTopicV3AndBelow()
                                .get(0)
                                .resultsByPartition())
                        .extracting("partitionErrorCode")
                        .containsExactly(ErrorCode.OPERATION_NOT_ATTEMPTED, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
            }
            assertThat(users.describe(name).state()).isEqualTo(TransactionState.EMPTY);
        }

        @Test
        void aDeletedTopicDoesNotHoldATransactionUp() {
            String name = "txn-deleted";
            var producer = write(users.start(name, Map.of()), name, "gone");
            cluster.clients().admin(admin -> admin.deleteTopics(List.of(name)).all());

            producer.commitTransaction();
            users.await(name, TransactionState.COMPLETE_COMMIT);
        }

        private List<String> list(TransactionState state) {
            var options = new ListTransactionsOptions().filterStates(List.of(state));
            return cluster
                    .clients()
                    .admin(admin -> admin.listTransactions(options).all())
                    .stream()
                    .map(TransactionListing::transactionalId)
                    .toList();
        }
    }

    /** Broker 2 alone has the topic {@code lonely}, so while it is away no transaction on that can complete. */
    @Test
    void coordinatorsOfBothKindsServeAllLeadersAndTakeOverFromEachOther() throws IOException {
        // These ids belong to partitions 0 and 1, which an Odradek broker and Apache's lead.
        List<String> ids = List.of("b", "a");
        try (Cluster cluster = Cluster.of(List.of(ODRADEK, APACHE_3, ODRADEK))
                        .with("min.insync.replicas", 1)
                        .with("transaction.state.log.num.partitions", 2)
                        .start();
                Users users = new Users(cluster)) {
            cluster.clients()
                    .createTopic(new NewTopic("__transaction_state", Map.of(0, List.of(0, 1), 1, List.of(1, 0))));
            cluster.clients().createTopic(new NewTopic("lonely", Map.of(0, List.of(2), 1, List.of(2), 2, List.of(2))));
            cluster.clients().createTopic("spread", PARTITIONS);
            var producers = ids.stream().map(id -> users.producer(id, Map.of())).toList();
            for (int coordinator = 0; coordinator < ids.size(); coordinator++) {
                String id = ids.get(coordinator);
                write(producers.get(coordinator), "spread", id).commitTransaction();
                write(producers.get(coordinator), "spread", "aborted").abortTransaction();
                users.await(id, TransactionState.COMPLETE_ABORT);
                assertThat(users.describe(id).coordinatorId()).isEqualTo(coordinator);
                users.assertLateWritesAreRefused(id, "spread");
                write(producers.get(coordinator), "lonely", id);
            }
            assertThat(users.readCommitted("spread")).containsExactlyElementsOf(everywhere("b", "a"));

            cluster.broker(2).stop();
            producers.forEach(KafkaProducer::commitTransaction);
            cluster.broker(0).kill();
            users.await("b", TransactionState.PREPARE_COMMIT);
            cluster.broker(0).start();
            cluster.clients().awaitFullIsr("__transaction_state");
            cluster.broker(1).stop();
            ids.forEach(id -> users.await(id, TransactionState.PREPARE_COMMIT));
            cluster.broker(2).start();

            producers.forEach(producer -> write(producer, "lonely", "after").commitTransaction());
            ids.forEach(id -> users.await(id, TransactionState.COMPLETE_COMMIT));
            assertThat(users.readCommitted("lonely")).containsExactlyElementsOf(everywhere("b", "a", "after", "after"));
        }
    }

    /** Begins a transaction, and writes the value to each partition. */
    private static KafkaProducer<byte[], byte[]> write(
            KafkaProducer<byte[], byte[]> producer, String topic, String value) {
        producer.beginTransaction();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            var unused = producer.send(new ProducerRecord<>(topic, partition, null, value.getBytes(UTF_8)));
        }
        producer.flush();
        return producer;
    }

    private static List<String> everywhere(String... values) {
        return IntStream.range(0, PARTITIONS)
                .boxed()
                .flatMap(partition -> List.of(values).stream())
                .toList();
    }

    /** Apache's clients on one cluster. */
    private static final class Users implements AutoCloseable {
        private final Cluster cluster;
        private final List<KafkaProducer<?, ?>> producers = new ArrayList<>();

        Users(Cluster cluster) {
            this.cluster = cluster;
        }

        KafkaProducer<byte[], byte[]> start(String name, Map<String, ?> settings) {
            cluster.clients().createTopic(name, PARTITIONS);
            return producer(name, settings);
        }

        KafkaProducer<byte[], byte[]> producer(String id, Map<String, ?> settings) {
            Map<String, Object> all = new HashMap<>(settings);
            all.put("transactional.id", id);
            // The last broker that a producer heard of may be the one that stays down.
            all.put("metadata.recovery.strategy", "rebootstrap");
            var producer = cluster.clients().producer(all);
            producers.add(producer);
            producer.initTransactions();
            return producer;
        }

        TransactionDescription describe(String id) {
            return cluster.clients()
                    .admin(admin -> admin.describeTransactions(List.of(id)).description(id));
        }

        void await(String id, TransactionState state) {
            Patience.await(id + " is in " + state)
                    .untilAsserted(() -> assertThat(describe(id).state()).isEqualTo(state));
        }

        /** One partition after the other, each up to its last stable offset. */
        List<String> readCommitted(String topic) {
            List<String> values = new ArrayList<>();
            try (var consumer = cluster.clients()
                    .consumer(Map.of(
                            "isolation.level",
                            "read_committed",
                            "auto.offset.reset",
                            "earliest",
                            "fetch.max.wait.ms",
                            10))) {
                for (int index = 0; index < PARTITIONS; index++) {
                    TopicPartition partition = new TopicPartition(topic, index);
                    consumer.assign(List.of(partition));
                    long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
                    Patience.await("the stable end of " + partition).until(() -> {
                        consumer.poll(Duration.ofMillis(50))
                                .forEach(record -> values.add(new String(record.value(), UTF_8)));
                        return consumer.position(partition) >= end;
                    });
                }
            }
            return values;
        }

        /** Sends each leader the batch that would follow the producer's others, although no transaction is open. */
        void assertLateWritesAreRefused(String id, String topic) throws IOException {
            TransactionDescription holder = describe(id);
            for (var partition : cluster.clients().partitions(topic)) {
                int sequence = 1
                        + cluster
                                .clients()
                                .admin(admin -> admin.describeProducers(
                                                List.of(new TopicPartition(topic, partition.partition())))
                                        .all())
                                .values()
                                .stream()
                                .flatMap(state -> state.activeProducers().stream())
                                .filter(state -> state.producerId() == holder.producerId())
                                .findAny()
                                .orElseThrow()
                                .lastSequence();
                MemoryRecords batch = MemoryRecords.withTransactionalRecords(
                        Compression.NONE,
                        holder.producerId(),
                        (short) holder.producerEpoch(),
                        sequence,
                        new SimpleRecord(System.currentTimeMillis(), new byte[1]));
                var request = Wire.produce(topic, -1, Unpooled.wrappedBuffer(batch.buffer()))
                        .transactionalId(id);
                request.topicData().get(0).partitionData().get(0).index(partition.partition());
                try (Wire wire = new Wire(cluster.broker(partition.leader().id()))) {
                    assertThat(Wire.only(wire.call(request, 9)).errorCode()).isEqualTo(ErrorCode.INVALID_TXN_STATE);
                }
            }
        }

        @Override
        public void close() {
            producers.forEach(producer -> producer.close(Duration.ZERO));
        }
    }
}
