package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.clients.internal.Backoff;
import dev.odradek.clients.producer.PartitionQueue.Entry;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.common.errors.RecordTooLargeException;
import dev.odradek.common.header.Header;
import dev.odradek.common.header.internals.RecordHeader;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SplitBatchTest {
    private static final int LIMIT_BYTES = 500;
    private static final int BATCHES = 8;
    private static final int RECORDS_PER_BATCH = 13;
    private static final Header[] HEADERS = {new RecordHeader("h", null)};

    private record Try(Entry entry, ByteBuf bytes) {}

    /** A broker with a size limit, which checks sequences and recognises repeats. A record's timestamp is its id. */
    private static final class Leader {
        final List<Long> log = new ArrayList<>();
        final Map<List<Integer>, Outcome> written = new HashMap<>();
        int epoch;
        int nextSequence;

        Outcome append(RecordBatch batch) {
            assertThat(batch.hasValidCrc()).isTrue();
            if (batch.sizeInBytes() > LIMIT_BYTES) {
                return new Outcome(ErrorCode.MESSAGE_TOO_LARGE, new RecordTooLargeException("large"), -1, -1);
            }
            List<Integer> id = List.of(batch.producerEpoch(), batch.baseSequence(), batch.lastSequence());
            if (written.containsKey(id)) {
                return written.get(id);
            }
            if (!log.isEmpty() && batch.baseSequence() != (batch.producerEpoch() == epoch ? nextSequence : 0)) {
                return new Outcome(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, new NetworkException("gap"), -1, -1);
            }
            Outcome outcome = Outcome.written(log.size(), -1);
            written.put(id, outcome);
            epoch = batch.producerEpoch();
            nextSequence = batch.lastSequence() + 1;
            for (RecordCursor cursor = new RecordCursor().reset(batch); cursor.next(); ) {
                assertThat(cursor.headerCount()).isOne();
                log.add(cursor.timestamp());
            }
            return outcome;
        }
    }

    @Test
    void onlyOversizedRecordsFailAndTheRestKeepOrderAndOffsetsThroughLostAnswers() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            var queue = new PartitionQueue(
                    new DeliveryRules(-1, true, 5, Integer.MAX_VALUE, 0, 1000, 1000, null), new Backoff(0, 0));
            queue.adopt(7, 0);
            List<Long> fitting = new ArrayList<>();
            List<Long> offsets = new ArrayList<>();
            for (long id = 0; id < BATCHES * RECORDS_PER_BATCH; ) {
                var batch = new ProducerBatch(
                        new TopicPartition("t", 0),
                        Unpooled.buffer(),
                        seed % 2 == 0 ? Compression.NONE : Compression.GZIP,
                        1 << 20);
                for (int i = 0; i < RECORDS_PER_BATCH; i++, id++) {
                    byte[] value = new byte[random.nextInt(20) == 0 ? LIMIT_BYTES : random.nextInt(50)];
                    random.nextBytes(value);
                    if (value.length < LIMIT_BYTES) {
                        fitting.add(id);
                    }
                    batch.tryAppend(new SerializedRecord(
                            id, null, value, HEADERS, (metadata, failure) -> offsets.add(metadata.offset())));
                }
                queue.add(batch, 0).makeDue();
            }

            Leader leader = deliverAll(queue, random);

            assertThat(leader.log).as("seed %s", seed).isEqualTo(fitting);
            assertThat(offsets)
                    .as("seed %s", seed)
                    .isEqualTo(LongStream.range(0, BATCHES * RECORDS_PER_BATCH)
                            .mapToObj(id -> (long) fitting.indexOf(id))
                            .toList());
        }
    }

    private static Leader deliverAll(PartitionQueue queue, Random random) {
        Leader leader = new Leader();
        Deque<Try> inFlight = new ArrayDeque<>();
        for (int ended = 0; ended < BATCHES; ) {
            for (Entry entry = queue.sendable(0); entry != null; entry = queue.sendable(0)) {
                inFlight.add(new Try(entry, queue.send(entry)));
            }
            Try sent = requireNonNull(inFlight.poll(), "the queue is stuck");
            Outcome answer = leader.append(new RecordBatch(sent.bytes, 0));
            sent.bytes.release();
            queue.onResult(
                    sent.entry, random.nextInt(10) == 0 ? Outcome.failed(new NetworkException("lost")) : answer, 0);
            for (Entry entry = queue.pollFinished(); entry != null; entry = queue.pollFinished(), ended++) {
                entry.batch.complete(entry.outcome());
            }
        }
        return leader;
    }
}
