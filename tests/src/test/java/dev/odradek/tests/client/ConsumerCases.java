package dev.odradek.tests.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.clients.consumer.NoOffsetForPartitionException;
import dev.odradek.clients.consumer.OffsetOutOfRangeException;
import dev.odradek.clients.producer.ProducerRecord;
import dev.odradek.common.errors.WakeupException;
import dev.odradek.tests.harness.Cluster;
import dev.odradek.tests.harness.Patience;
import java.time.Duration;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

abstract class ConsumerCases extends Cases {
    ConsumerCases(Cluster cluster) {
        super(cluster);
    }

    @Test
    void seeksMoveThePosition() {
        createTopic(1);
        write(first, "a", "b", "c");
        var consumer = reader();

        assertThat(values(3, consumer)).containsExactly("a", "b", "c");
        consumer.seek(first, 1);
        assertThat(values(2, consumer)).containsExactly("b", "c");
        consumer.seekToBeginning(List.of(first));
        assertThat(consumer.position(first)).isZero();
        consumer.seekToEnd(List.of(first));
        assertThat(consumer.position(first)).isEqualTo(3);
    }

    @Test
    void aPausedPartitionWaitsAndLosesNothing() {
        createTopic(2);
        write(first, "a", "b");
        var consumer = consumer("max.poll.records", 1);
        consumer.assign(List.of(first, second));

        assertThat(values(1, consumer)).containsExactly("a");
        consumer.pause(List.of(first));
        write(second, "c");
        assertThat(values(1, consumer)).containsExactly("c");
        assertThat(consumer.poll(POLL)).isEmpty();
        assertThat(consumer.paused()).containsExactly(first);
        consumer.resume(List.of(first));
        assertThat(values(1, consumer)).containsExactly("b");
    }

    @Test
    void offsetsAreFoundByTimeAndAtBothEnds() {
        createTopic(2);
        long nowMs = System.currentTimeMillis();
        try (var producer = producer()) {
            for (int i = 0; i < 3; i++) {
                producer.send(new ProducerRecord<>(topic, 0, nowMs + 10L * i, null, "v"));
            }
        }
        var consumer = consumer();

        var found = consumer.offsetsForTimes(Map.of(first, nowMs + 5, second, nowMs));
        assertThat(found.get(first).offset()).isOne();
        assertThat(found.get(first).timestamp()).isEqualTo(nowMs + 10);
        assertThat(found).containsEntry(second, null);
        assertThat(consumer.beginningOffsets(List.of(first))).isEqualTo(Map.of(first, 0L));
        assertThat(consumer.endOffsets(List.of(first, second))).isEqualTo(Map.of(first, 3L, second, 0L));
        assertThat(consumer.partitionsFor(topic)).hasSize(2);
        assertThat(consumer.listTopics()).containsKey(topic);
    }

    @Test
    void autoOffsetResetDecidesWhereThereIsNoValidPosition() {
        createTopic(1);
        write(first, "old");
        var earliest = reader();
        earliest.seek(first, 99);
        var none = reader("auto.offset.reset", "none");

        assertThat(values(1, earliest)).containsExactly("old");
        assertThat(reader("auto.offset.reset", "latest").position(first)).isOne();
        assertThatThrownBy(() -> pollOn(none)).isInstanceOf(NoOffsetForPartitionException.class);
        none.seek(first, 99);
        assertThatThrownBy(() -> pollOn(none)).isInstanceOf(OffsetOutOfRangeException.class);
    }

    @Test
    void aRecordLargerThanTheFetchLimitsStillArrives() {
        createTopic(1);
        String large = "x".repeat(50_000);
        write(first, large, "small", large);

        assertThat(values(3, reader("fetch.max.bytes", 100, "max.partition.fetch.bytes", 100)))
                .containsExactly(large, "small", large);
    }

    @Test
    void aFetchWaitsForItsMinimumOfBytes() {
        createTopic(1);
        write(first, "small");
        var consumer = reader("fetch.min.bytes", 1000, "fetch.max.wait.ms", 20_000);
        consumer.position(first);

        assertThat(consumer.poll(Duration.ofMillis(200))).isEmpty();
        write(first, "x".repeat(1000));
        assertThat(values(2, consumer)).startsWith("small");
    }

    @Test
    void aSecondThreadIsRefusedButMayWakeThePoll() {
        createTopic(1);
        var consumer = reader();
        var polling = new CompletableFuture<RuntimeException>();
        Thread poller = new Thread(() -> {
            try {
                consumer.poll(Patience.LIMIT);
            } catch (RuntimeException e) {
                polling.complete(e);
            }
        });
        poller.start();
        Patience.await("the poll blocks").until(() -> poller.getState() == Thread.State.TIMED_WAITING);

        assertThatThrownBy(consumer::assignment).isInstanceOf(ConcurrentModificationException.class);
        consumer.wakeup();
        assertThat(polling).succeedsWithin(Patience.LIMIT).isInstanceOf(WakeupException.class);
        write(first, "a");
        assertThat(values(1, consumer)).containsExactly("a");
    }
}
