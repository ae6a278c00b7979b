package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.admin.NewTopic;
import dev.odradek.clients.consumer.CommitFailedException;
import dev.odradek.clients.consumer.Consumer;
import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.producer.Producer;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.errors.TimeoutException;
import dev.odradek.tests.harness.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A case's transactional id is the name of its topic. */
abstract class TransactionCases extends Cases {
    TransactionCases(Cluster cluster) {
        super(cluster);
    }

    private Producer<String, String> begun(Object... pairs) {
        var producer = producer(Stream.concat(Stream.of("transactional.id", topic), Stream.of(pairs))
                .toArray());
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    private static Future<?> send(Producer<String, String> producer, TopicPartition partition, String value) {
        return producer.send(new ProducerRecord<>(partition.topic(), partition.partition(), null, value));
    }

    private Consumer<String, String> committedReader() {
        return reader("isolation.level", "read_committed");
    }

    @Test
    void onlyCommittedTransactionsAreRead() {
        createTopic(2);
        var producer = begun();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            send(producer, first, "a" + i);
            send(producer, second, "b" + i);
            if (i % 3 == 0) {
                producer.flush();
            }
            if (i % 2 == 0) {
                producer.abortTransaction();
            } else {
                producer.commitTransaction();
                expected.addAll(List.of("a" + i, "b" + i));
            }
            producer.beginTransaction();
        }
        producer.commitTransaction();

        var reader = committedReader();
        reader.assign(List.of(first, second));
        assertThat(values(expected.size(), reader)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void anOpenTransactionHoldsReadersBackUntilCloseAbortsIt() {
        createTopic(1);
        write(first, "before");
        var producer = begun("transaction.timeout.ms", 600_000);
        send(producer, first, "open");
        producer.flush();
        write(first, "after");

        var reader = committedReader();
        assertThat(values(1, reader)).containsExactly("before");
        assertThat(reader.endOffsets(List.of(first))).containsEntry(first, 1L);
        assertThat(reader.currentLag(first)).hasValue(0);
        producer.close();
        assertThat(values(1, reader)).containsExactly("after");
    }

    @Test
    void aLaterProducerFencesTheEarlierAndAbortsItsTransaction() {
        createTopic(1);
        var earlier = begun();
        send(earlier, first, "earlier");
        earlier.flush();
        var later = begun();

        assertThatThrownBy(earlier::commitTransaction).isInstanceOf(ProducerFencedException.class);
        assertThatThrownBy(earlier::abortTransaction).isInstanceOf(ProducerFencedException.class);
        send(later, first, "later");
        later.commitTransaction();
        assertThat(values(1, committedReader())).containsExactly("later");
    }

    @Test
    void aRefusedRecordRulesOutTheCommitButNotTheNextTransaction() {
        create(new NewTopic(topic, 1, (short) 2).configs(Map.of("max.message.bytes", "1000")));
        var producer = begun();
        for (int bytes : List.of(2000, 2 << 20)) { // Refused by the broker, and then by the producer.
            send(producer, first, "lost");
            send(producer, first, "x".repeat(bytes));
            assertThatThrownBy(producer::commitTransaction).hasCauseInstanceOf(RecordTooLargeException.class);
            producer.abortTransaction();
            producer.beginTransaction();
        }
        send(producer, first, "kept");
        producer.commitTransaction();
        assertThat(values(1, committedReader())).containsExactly("kept");
    }

    @Test
    void offsetsCountOnceCommittedAndOnlyFromTheCurrentGeneration() {
        createTopic(1);
        write(first, "one");
        var member = member("enable.auto.commit", false);
        readAtLeast(1, member);
        ConsumerGroupMetadata current = member.groupMetadata();
        var stale = new ConsumerGroupMetadata(topic, current.generationId() + 1, current.memberId(), Optional.empty());
        var offsets = Map.of(first, new OffsetAndMetadata(1));
        var producer = begun();
        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(offsets, stale))
                .isInstanceOf(CommitFailedException.class);
        producer.abortTransaction();

        producer.beginTransaction();
        producer.sendOffsetsToTransaction(offsets, current);
        assertThatThrownBy(() -> member.committed(Set.of(first), Duration.ofMillis(300)))
                .isInstanceOf(TimeoutException.class);
        producer.commitTransaction();
        assertThat(member.committed(Set.of(first))).isEqualTo(offsets);
    }

    @Test
    void callsOutOfTurnAndTooLongATimeoutAreRefused() {
        assertThatThrownBy(producer()::initTransactions).hasMessageContaining("transactional.id");
        var producer = producer("transactional.id", topic, "transaction.timeout.ms", Integer.MAX_VALUE);
        assertThatThrownBy(() -> send(producer, first, "early")).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(producer::initTransactions).hasMessageContaining("transaction.max.timeout.ms");
        assertThatThrownBy(producer::beginTransaction).hasMessageContaining("close the producer");
    }
}
