package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.ConsumerRecord;
import dev.odradek.clients.consumer.LogTruncationException;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.BufferExhaustedException;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.clients.producer.RecordMetadata;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import dev.odradek.tests.harness.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

abstract class FaultCases extends Cases {
    FaultCases(Cluster cluster) {
        super(cluster);
    }

    @BeforeEach
    void bringBackStoppedBrokers() {
        if (!cluster.brokers().stream().allMatch(Server::isRunning)) {
            cluster.start();
        }
    }

    private void createLedByBrokerZero(Map<String, String> topicSettings) {
        create(new NewTopic(topic, Map.of(0, List.of(0, 1))).configs(topicSettings));
        cluster.clients().awaitFullIsr(topic);
    }

    private void whileBrokerZeroHangs(Runnable action) {
        cluster.broker(0).pause();
        try {
            action.run();
        } finally {
            cluster.broker(0).resume();
        }
    }

    @Test
    void aSilentBrokerHangsNeitherSendNorAFutureNorClose() throws Exception {
        createLedByBrokerZero(Map.of());
        var impatient = producer("delivery.timeout.ms", 700, "request.timeout.ms", 300, "linger.ms", 0);
        var cramped = producer("buffer.memory", 4000, "batch.size", 1000, "max.block.ms", 100);
        var record = new ProducerRecord<String, String>(topic, "x".repeat(900));
        for (var producer : List.of(impatient, cramped)) {
            Patience.await("a first record")
                    .ignoreExceptions()
                    .until(() -> producer.send(record).get().hasOffset());
        }
        List<Exception> failures = new CopyOnWriteArrayList<>();

        whileBrokerZeroHangs(() -> {
            var expiring = impatient.send(record);
            var sent = Stream.generate(() -> cramped.send(record, (where, failure) -> failures.add(failure)))
                    .limit(6)
                    .toList();
            assertThatThrownBy(sent.get(5)::get).hasCauseInstanceOf(BufferExhaustedException.class);
            cramped.close(Duration.ofMillis(50));
            assertThat(sent).allMatch(Future::isDone);
            assertThatThrownBy(expiring::get).hasCauseInstanceOf(TimeoutException.class);
        });

        assertThat(failures).hasSize(6).doesNotContainNull();
    }

    @Test
    void aTransactionOutlivesItsCoordinator() {
        createLedByBrokerZero(Map.of());
        var producer = producer("transactional.id", topic);
        producer.initTransactions();
        cluster.clients().awaitFullIsr("__transaction_state");
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, "before"));
        producer.flush();

        cluster.broker(cluster.clients()
                        .admin(admin ->
                                admin.describeTransactions(List.of(topic)).description(topic))
                        .coordinatorId())
                .stop();
        producer.send(new ProducerRecord<>(topic, "during"));
        producer.commitTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, "after"));
        producer.commitTransaction();

        assertThat(values(3, reader("isolation.level", "read_committed"))).containsExactly("before", "during", "after");
    }

    @Test
    void aConsumerReadsFromTheFollowerInItsRack() {
        createLedByBrokerZero(Map.of());
        write(first, "a", "b");
        var consumer = reader("client.rack", "rack-1");
        assertThat(values(2, consumer)).containsExactly("a", "b");

        whileBrokerZeroHangs(() -> {
            consumer.seek(first, 0);
            assertThat(values(2, consumer)).containsExactly("a", "b");
        });

        assertThat(cluster.clients().partitions(topic).get(0).leader().id())
                .as("the records did not come from a new leader")
                .isZero();
    }

    @Test
    void consumersNoticeThatAnUncleanElectionTookWhatTheyHadRead() {
        createLedByBrokerZero(Map.of("unclean.leader.election.enable", "true"));
        write(first, "kept");
        cluster.broker(1).stop();
        write(first, "lost", "lost");
        var strict = reader("auto.offset.reset", "none");
        strict.seek(first, 0);
        var lenient = reader("auto.offset.reset", "latest");
        lenient.seek(first, 0);
        values(3, strict);
        values(3, lenient);

        cluster.broker(0).stop();
        cluster.broker(1).start();
        write(first, "x", "y", "z");

        assertThatThrownBy(() -> pollOn(strict))
                .isInstanceOfSatisfying(
                        LogTruncationException.class,
                        truncation -> assertThat(
                                        truncation.divergentOffsets().get(first).offset())
                                .isOne());
        assertThat(values(3, lenient)).containsExactly("x", "y", "z");
    }

    @Test
    void killingALeaderThatAlsoCoordinatesLosesRepeatsAndReordersNothing() throws Exception {
        createTopic(2);
        AtomicBoolean stop = new AtomicBoolean();
        var producer = producer("batch.size", 200, "buffer.memory", 20_000);
        var consumer = member("max.poll.records", 100);
        pollUntil("an assignment", () -> !consumer.assignment().isEmpty(), consumer);
        Server coordinator = coordinator();
        var writing = CompletableFuture.supplyAsync(() -> countUntil(stop, producer));
        List<ConsumerRecord<String, String>> read = new ArrayList<>();
        try {
            read.addAll(readAtLeast(300, consumer));
            coordinator.kill();
            read.addAll(readAtLeast(3000, consumer));
        } finally {
            stop.set(true);
        }
        read.addAll(readAtLeast(writing.get() - read.size(), consumer));
        consumer.commitSync();

        assertThat(consumer.committed(Set.of(first, second)).values())
                .map(OffsetAndMetadata::offset)
                .containsOnly(writing.get() / 2L);
        assertThat(read).hasSize(writing.get()).allMatch(got -> Long.parseLong(got.value()) == got.offset());
    }

    private Server coordinator() {
        cluster.clients().awaitFullIsr("__consumer_offsets");
        cluster.clients().awaitFullIsr(topic);
        var partitions = cluster.clients().partitions("__consumer_offsets");
        return cluster.broker(partitions
                .get(Utils.toPositive(topic.hashCode()) % partitions.size())
                .leader()
                .id());
    }

    /** Writes 0, 1, 2 and so on to both partitions, and returns the number of records once all are acknowledged. */
    private int countUntil(AtomicBoolean stop, Producer<String, String> producer) {
        List<Future<RecordMetadata>> sent = new ArrayList<>();
        for (int number = 0; !stop.get(); number++) {
            for (int partition = 0; partition < 2; partition++) {
                sent.add(producer.send(new ProducerRecord<>(topic, partition, null, Integer.toString(number))));
            }
        }
        assertThat(sent).extracting(Future::get).allMatch(RecordMetadata::hasOffset);
        return sent.size();
    }
}
