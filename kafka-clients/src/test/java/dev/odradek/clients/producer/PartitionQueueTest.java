package dev.odradek.clients.producer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.internal.Backoff;
import dev.odradek.clients.producer.PartitionQueue.Entry;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.message.ProduceResponse;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionQueueTest {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);
    private static final Outcome BROKEN = Outcome.failed(new NetworkException("broken"));
    private static final Outcome WRITTEN = Outcome.written(0, -1);

    private record Try(Entry entry, int epoch, int sequence) {}

    private static PartitionQueue newQueue() {
        var queue = new PartitionQueue(
                new DeliveryRules(-1, true, 5, Integer.MAX_VALUE, 0, 1000, 1000, null), new Backoff(0, 0));
        queue.adopt(7, 0);
        return queue;
    }

    private static Outcome refused(ErrorCode error) {
        return Outcome.of(PARTITION, new ProduceResponse.Partition().errorCode(error));
    }

    private static Entry add(PartitionQueue queue) {
        var batch = new ProducerBatch(
                PARTITION, Unpooled.wrappedBuffer(new byte[100]).clear(), Compression.NONE, 100);
        batch.tryAppend(new SerializedRecord(0, null, null, BatchBuilder.NO_HEADERS, null));
        Entry entry = queue.add(batch, 0);
        entry.makeDue();
        return entry;
    }

    private static List<Try> sendAll(PartitionQueue queue) {
        List<Try> tries = new ArrayList<>();
        for (Entry entry = queue.sendable(0); entry != null; entry = queue.sendable(0)) {
            var header = new RecordBatch(queue.send(entry), 0);
            tries.add(new Try(entry, header.producerEpoch(), header.baseSequence()));
        }
        return tries;
    }

    private static List<Entry> answer(PartitionQueue queue, Try sent, Outcome outcome) {
        queue.onResult(sent.entry, outcome, 0);
        return finished(queue);
    }

    private static List<Entry> finished(PartitionQueue queue) {
        return Stream.generate(queue::pollFinished).takeWhile(Objects::nonNull).toList();
    }

    @Test
    void sendsOneBatchFirstAndThenFiveAtOnce() {
        var queue = newQueue();
        IntStream.range(0, 9).forEach(i -> add(queue));

        List<Try> first = sendAll(queue);
        assertThat(first).hasSize(1);
        answer(queue, first.get(0), WRITTEN);

        assertThat(sendAll(queue)).extracting(Try::sequence).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void asksForAnotherIdWhenTheEpochsAreUsedUp() {
        var queue = newQueue();
        queue.adopt(7, Short.MAX_VALUE);
        add(queue);
        assertThat(queue.needsProducerId()).isFalse();

        answer(queue, sendAll(queue).get(0), refused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER));

        assertThat(queue.needsProducerId()).isTrue();
    }

    @Test
    void givesUpWhenTheRetriesAreSpent() {
        var queue = new PartitionQueue(new DeliveryRules(1, false, 5, 1, 0, 1000, 1000, null), new Backoff(0, 0));
        Entry entry = add(queue);

        assertThat(answer(queue, sendAll(queue).get(0), BROKEN)).isEmpty();
        assertThat(answer(queue, sendAll(queue).get(0), BROKEN)).containsExactly(entry);
        assertThat(entry.outcome()).isEqualTo(BROKEN);
    }

    /** A broker's rules for one producer: it recalls five batches, and takes any sequence from a stranger. */
    private static final class Leader {
        final List<Entry> log = new ArrayList<>();
        final Deque<Try> recent = new ArrayDeque<>();

        Outcome append(Try sent) {
            Try last = recent.peekLast();
            for (Try earlier : recent) {
                if (earlier.epoch == sent.epoch && earlier.sequence == sent.sequence) {
                    return Outcome.written(log.indexOf(earlier.entry), -1);
                }
            }
            if (last != null && sent.sequence != (sent.epoch == last.epoch ? last.sequence + 1 : 0)) {
                return refused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
            }
            recent.add(sent);
            if (recent.size() > 5) {
                recent.remove();
            }
            log.add(sent.entry);
            return Outcome.written(log.size() - 1, -1);
        }
    }

    @Test
    void refusalsLostAnswersAndExpiryNeitherDuplicateNorReorderNorLose() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            var queue = newQueue();
            var leader = new Leader();
            List<Entry> added = Stream.generate(() -> add(queue)).limit(40).toList();
            List<Entry> ended = new ArrayList<>();
            Set<Entry> doomed = new HashSet<>();
            Deque<Try> inFlight = new ArrayDeque<>();

            for (int step = 0; step < 10_000 && ended.size() < added.size(); step++) {
                inFlight.addAll(sendAll(queue));
                if (random.nextInt(30) == 0) {
                    doomed.add(added.get(ended.size()));
                    queue.settle(added.get(ended.size()), BROKEN);
                    ended.addAll(finished(queue));
                } else {
                    Try sent = inFlight.remove();
                    ended.addAll(answer(queue, sent, deliver(sent, leader, random, doomed)));
                }
            }

            assertThat(ended).as("seed %s", seed).isEqualTo(added);
            assertThat(leader.log)
                    .as("seed %s", seed)
                    .doesNotHaveDuplicates()
                    .isSortedAccordingTo(Comparator.comparing(added::indexOf));
            for (Entry entry : added) {
                if (entry.outcome().failure() == null) {
                    assertThat(leader.log.indexOf(entry))
                            .as("seed %s", seed)
                            .isEqualTo(entry.outcome().baseOffset());
                } else {
                    assertThat(doomed).as("seed %s", seed).contains(entry);
                }
            }
        }
    }

    private static Outcome deliver(Try sent, Leader leader, Random random, Set<Entry> doomed) {
        return switch (random.nextInt(15)) {
            case 0 -> refused(ErrorCode.NOT_LEADER_OR_FOLLOWER);
            case 1 -> {
                leader.append(sent);
                yield BROKEN;
            }
            case 2 -> {
                doomed.add(sent.entry);
                yield refused(ErrorCode.MESSAGE_TOO_LARGE);
            }
            default -> leader.append(sent);
        };
    }
}
