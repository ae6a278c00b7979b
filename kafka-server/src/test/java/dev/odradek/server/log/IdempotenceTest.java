package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.batch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdempotenceTest extends LogFixture {
    private static final long PRODUCER = 2000;

    private int leaderEpoch;

    private RecordBatch sequenced(int epoch, int sequence) {
        RecordBatch batch = batch(1000, "a", "b");
        batch.setProducer(PRODUCER, epoch, sequence);
        return batch;
    }

    private Appended send(int epoch, int sequence) {
        return logs.log.appendAsLeader(sequenced(epoch, sequence), leaderEpoch, logs.nowMs);
    }

    /** Sends batches of two records, numbered from 0, so that a batch's sequence is its offset too. */
    private void sendBatches(int from, int to) {
        IntStream.range(from, to)
                .forEach(number -> assertThat(send(0, 2 * number).duplicate()).isFalse());
    }

    /** Sends all the batches again, and returns those that get their first offsets. */
    private List<Integer> recognised() {
        List<Integer> numbers = new ArrayList<>();
        for (int offset = 0; offset < logs.log.endOffset(); offset += 2) {
            try {
                assertThat(send(0, offset)).isEqualTo(new Appended(offset, offset + 2, -1, true));
                numbers.add(offset / 2);
            } catch (RefusedException e) {
                assertThat(e.error()).isEqualTo(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER);
            }
        }
        return numbers;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLastFiveBatchesAreRecognisedAfterARestart(boolean cleanly) throws IOException {
        logs.start("log.segment.bytes", "200");
        sendBatches(0, 7);
        assertThat(recognised()).containsExactly(2, 3, 4, 5, 6);
        logs.runChores();
        logs.restart(cleanly);
        // After a crash, the batches behind the latest snapshot come on top of its five.
        assertThat(recognised()).isEqualTo(cleanly ? List.of(2, 3, 4, 5, 6) : List.of(1, 2, 3, 4, 5, 6));
        sendBatches(7, 8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFormerLeadersLastFiveBatchesAreRecognisedHoweverManyFollow(boolean cleanly) throws IOException {
        logs.start("log.segment.bytes", "1000");
        sendBatches(0, 7);
        leaderEpoch++;
        sendBatches(7, 9);
        leaderEpoch++;
        sendBatches(9, 40);
        List<Integer> expected = List.of(2, 3, 4, 5, 6, 7, 8, 35, 36, 37, 38, 39);
        List<Integer> afterACrash = List.of(2, 3, 4, 5, 6, 7, 8, 31, 32, 33, 34, 35, 36, 37, 38, 39);
        assertThat(recognised()).isEqualTo(expected);
        logs.runChores();
        logs.restart(cleanly);
        assertThat(recognised()).isEqualTo(cleanly ? expected : afterACrash);
    }

    @Test
    void theBatchesBeforeARestartMayBeAFormerLeadersLast() throws IOException {
        logs.start();
        sendBatches(0, 7);
        logs.restart(true);
        leaderEpoch++;
        sendBatches(7, 20);
        assertThat(recognised()).containsExactly(2, 3, 4, 5, 6, 15, 16, 17, 18, 19);
    }

    @Test
    void formerLeadersBatchesAreBoundedInNumberAndAge() {
        logs.start();
        for (; leaderEpoch < 8; leaderEpoch++) {
            sendBatches(10 * leaderEpoch, 10 * leaderEpoch + 10);
        }
        assertThat(recognised()).hasSize(25).startsWith(35);
        sendBatches(80, 81);
        logs.nowMs += Duration.ofMinutes(10).toMillis();
        sendBatches(81, 82);
        logs.nowMs += 1;
        assertThat(recognised()).hasSize(25).startsWith(37);
        sendBatches(82, 83);
        assertThat(recognised()).containsExactly(78, 79, 80, 81, 82);
    }

    @Test
    void aNewProducerEpochForgetsTheBatchesOfAllLeaders() {
        logs.start();
        for (; leaderEpoch < 3; leaderEpoch++) {
            sendBatches(5 * leaderEpoch, 5 * leaderEpoch + 5);
        }
        for (int sequence = 0; sequence < 14; sequence += 2) {
            assertThat(send(1, sequence).duplicate()).isFalse();
        }
        assertRefused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, () -> send(1, 2));
        assertRefused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, () -> send(1, 28));
        assertThat(send(1, 4)).isEqualTo(new Appended(34, 36, -1, true));
    }

    @Test
    void aBatchThatSkipsAheadIsNoRetryOfOneFromBeforeTheSequencesWrapped() {
        PartitionLog log = logs.start();
        // Compaction has removed the 2^31 records between the two.
        for (int sequence : new int[] {10, 6}) {
            RecordBatch batch = sequenced(0, sequence);
            batch.stamp(log.endOffset(), leaderEpoch);
            log.appendAsFollower(batch.buffer(), leaderEpoch++);
        }
        assertRefused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, () -> send(0, 10));
        assertThat(send(0, 6)).isEqualTo(new Appended(2, 4, -1, true));
        assertThat(send(0, 8)).isEqualTo(new Appended(4, 6, -1, false));
        assertThat(send(0, 10)).isEqualTo(new Appended(6, 8, -1, false));
        assertThat(send(0, 10)).isEqualTo(new Appended(6, 8, -1, true));
    }

    @Test
    void sequencesStartAnywhereWrapAndRestartWithAnEpoch() {
        logs.start();
        send(3, Integer.MAX_VALUE);
        assertRefused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, () -> send(3, 2));
        assertThat(send(3, 1).baseOffset()).isEqualTo(2);
        assertRefused(ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER, () -> send(4, 1));
        assertThat(send(4, 0).baseOffset()).isEqualTo(4);
        assertRefused(ErrorCode.INVALID_PRODUCER_EPOCH, () -> send(3, 3));
    }

    @Test
    void aFollowerThatComesToLeadKnowsWhatSurvivedItsTruncation() {
        PartitionLog log = logs.start();
        for (int offset = 0; offset < 6; offset += 2) {
            RecordBatch batch = sequenced(0, offset);
            batch.stamp(offset, 0);
            log.appendAsFollower(batch.buffer(), 0);
        }
        log.truncateTo(4);
        assertThat(send(0, 2)).isEqualTo(new Appended(2, 4, -1, true));
        assertThat(send(0, 4)).isEqualTo(new Appended(4, 6, -1, false));
    }

    @Test
    void aProducerOutlivesItsRecordsUntilItsOwnExpiry() throws IOException {
        logs.start("log.retention.ms", "1", "producer.id.expiration.ms", "60000");
        send(0, 0);
        logs.log.setHighWatermark(2);
        logs.nowMs += 59_999;
        logs.applyRetention();
        assertThat(logs.restart(false).startOffset()).isEqualTo(2);
        assertThat(send(0, 0).duplicate()).isTrue();
        logs.nowMs += 1;
        logs.store.expireProducers();
        assertThat(send(0, 50).duplicate()).isFalse();
    }

    @Test
    void retentionMakesUpForASnapshotThatACrashLost() throws IOException {
        logs.start("log.segment.bytes", "100", "log.retention.bytes", "1");
        send(0, 0);
        logs.append(0, "from another producer");
        logs.restart(false).setHighWatermark(3);
        logs.applyRetention();
        assertThat(logs.restart(false).startOffset()).isEqualTo(2);
        assertThat(send(0, 0).duplicate()).isTrue();
    }

    @Test
    void aDamagedSnapshotIsRebuiltFromTheLog() throws IOException {
        logs.start();
        send(0, 0);
        send(0, 2);
        logs.stop(true);
        assertThat(logs.file(FileKind.SNAPSHOT, 4)).hasSize(56);
        Files.write(logs.file(FileKind.SNAPSHOT, 4), new byte[56]);
        logs.start();
        assertThat(send(0, 2).duplicate()).isTrue();
    }

    @Test
    void transactionsFromAnApacheLeaderAreCopiedAndTrackedInSnapshots() throws IOException {
        // One transactional record and its commit marker, as Apache Kafka 3.9.2 wrote them.
        String data = "00000000000000000000003b0000000002733e328a001000000000000001a2d53e95c8000001a2d53e95c8"
                + "00000000000007d00000000000000000000112000000026b04763000";
        String marker = "000000000000000100000042000000000274641965003000000000000001a2d53e963e000001a2d53e963e"
                + "00000000000007d00000ffffffff000000012000000008000000010c00000000000000";
        logs.start().appendAsFollower(Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump(data)), 0);
        logs.restart(true).appendAsFollower(Unpooled.wrappedBuffer(ByteBufUtil.decodeHexDump(marker)), 0);
        assertThat(openTransactionIn(1)).isZero();
        logs.restart(true);
        assertThat(openTransactionIn(2)).isEqualTo(-1);
        assertThat(send(0, 1).baseOffset()).isEqualTo(2);
    }

    private long openTransactionIn(long snapshot) throws IOException {
        return ByteBuffer.wrap(Files.readAllBytes(logs.file(FileKind.SNAPSHOT, snapshot)))
                .getLong(48);
    }
}
