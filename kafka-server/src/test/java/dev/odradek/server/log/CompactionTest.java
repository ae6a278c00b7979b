package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What compaction keeps, and when it runs. */
class CompactionTest extends CompactionFixture {
    @ParameterizedTest
    @EnumSource(Compression.class)
    void theLatestRecordOfEachKeyStaysAsItWasWritten(Compression codec) throws IOException {
        start();
        append(builderOf(codec, "a=1", "b=1", "=keyless", "c=", "d=1").close(7, 3, 40));
        append(builderOf(codec, "a=2", "e=1", "a=3").close());
        settle();
        write("b=active");
        List<Seen> before = records();
        clean();
        assertThat(records())
                .isEqualTo(IntStream.of(1, 3, 4, 6, 7, 8).mapToObj(before::get).toList());
        RecordBatch first = batches().get(0);
        assertThat(first.compression()).isEqualTo(codec);
        assertThat(List.of(first.producerId(), first.baseOffset())).containsExactly(7L, 0L);
        assertThat(List.of(first.producerEpoch(), first.lastSequence())).containsExactly(3, 44);
        assertThat(first.hasDeleteHorizon()).isTrue();
        assertThat(first.baseTimestamp()).isEqualTo(logs.nowMs + DELETE_RETENTION_MS);
    }

    @Test
    void aTombstoneWaitsForItsHorizonAndForEveryReplicaAlsoOverARestart() throws IOException {
        start();
        write("a=1", "b=1");
        write("a=");
        settle();
        clean();
        logs.nowMs += DELETE_RETENTION_MS - 1;
        assertThat(clean()).isZero();
        logs.nowMs++;
        logs.stop(true);
        start();
        logs.log.setCommonOffset(2);
        assertThat(clean()).isOne();
        assertThat(texts()).containsExactly("b=1", "a=");
        logs.log.setCommonOffset(3);
        assertThat(clean()).isOne();
        assertThat(texts()).containsExactly("b=1");
        assertThat(logs.log.offsetOfMaxTimestamp(NO_LIMIT).offset()).isOne();
    }

    @Test
    void anEmptiedBatchDoesNotHideTheLargestTimestamp() throws IOException {
        start();
        write("a=1");
        logs.nowMs += 100;
        write("=keyless");
        settle();
        clean();
        assertThat(logs.log.offsetOfMaxTimestamp(NO_LIMIT).offset()).isZero();
    }

    @Test
    void abortedRecordsGoAndSupersedeNothingAndMarkersOutliveTheirRecords() throws IOException {
        start();
        writeInTransaction(1, "a=committed");
        writeInTransaction(2, "a=aborted");
        end(1, true);
        end(2, false);
        writeInTransaction(2, "b=1");
        end(2, true);
        settle();
        clean();
        assertThat(texts()).containsExactly("a=committed", "marker", "marker", "b=1", "marker");
        assertThat(AbortIndex.read(logs.file(FileKind.TRANSACTION_INDEX, 0))).containsExactly(new Abort(2, 1, 3, 4));
        logs.nowMs += DELETE_RETENTION_MS;
        clean();
        assertThat(texts()).containsExactly("a=committed", "marker", "b=1", "marker");
        assertThat(logs.log.abortsOverlapping(0, 6)).isEmpty();
    }

    @Test
    void aSliceThatOutlivesTheAbortOfItsRecordsSaysSo() throws IOException {
        start();
        writeInTransaction(1, "a=aborted");
        end(1, false);
        writeInTransaction(1, "b=1");
        end(1, true);
        settle();
        LogSlice held = logs.log.read(0, 3, 1000, true);
        assertThat(held.isOutdated()).isFalse();
        clean();
        logs.nowMs += DELETE_RETENTION_MS;
        clean();
        assertThat(logs.log.abortsOverlapping(0, held.nextOffset())).isEmpty();
        assertThat(held.isOutdated()).isTrue();
        held.release();
    }

    @Test
    void nothingFromAnOpenTransactionOnIsTouched() throws IOException {
        start();
        write("a=1");
        roll();
        writeInTransaction(1, "a=2");
        write("a=3");
        settle();
        clean();
        assertThat(texts()).containsExactly("a=1", "a=2", "a=3");
    }

    @Test
    void aProducersLastBatchStaysEmptyUntilItIsForgotten() throws IOException {
        start();
        append(builderOf(Compression.GZIP, "a=1", "a=2").close(7, 0, 5));
        write("a=3");
        settle();
        clean();
        assertThat(batches()).extracting(RecordBatch::recordCount).containsExactly(0, 1);
        assertThat(batches().get(0).lastSequence()).isEqualTo(6);
        logs.log.contents().forgetProducersIdleSince(logs.nowMs);
        write("b=1");
        settle();
        clean();
        assertThat(batches()).extracting(RecordBatch::recordCount).containsExactly(1, 1);
    }

    @Test
    void moreKeysInOneBatchThanMemoryHoldsTakeSeveralPasses() throws IOException {
        start("log.cleaner.dedupe.buffer.size", "400");
        write(IntStream.range(0, 100).mapToObj(i -> i % 50 + "=" + i).toArray(String[]::new));
        settle();
        assertThat(clean()).isGreaterThan(5);
        assertThat(records()).extracting(Seen::offset).isEqualTo(TestLogs.range(50, 100));
    }

    @Test
    void hugeBatchesHugeGapsAndALateStartOffsetAreNoObstacle() throws IOException {
        start("message.max.bytes", "1000");
        write("a=1", "b=" + "x".repeat(600_000));
        RecordBatch far = builderOf(Compression.NONE, "a=2", "a=3").close();
        far.stamp(1L << 40, 0);
        logs.log.appendAsFollower(far.buffer(), 0);
        settle();
        clean();
        assertThat(records()).extracting(Seen::offset).containsExactly(1L, (1L << 40) + 1);

        write("c=1");
        write("c=2");
        write("c=3");
        logs.log.setHighWatermark(logs.log.endOffset());
        logs.log.advanceStartOffset(logs.log.endOffset() - 2);
        assertThat(clean()).isZero();
        settle();
        clean();
        assertThat(texts()).containsExactly("c=3");
    }

    @Test
    void smallSegmentsMergeAndKeepTheirAgeForRetention() throws IOException {
        start("log.cleanup.policy", "compact,delete", "log.retention.ms", "5000");
        for (int i = 0; i < 5; i++) {
            write(i + "=1");
            settle();
        }
        long writtenMs = logs.nowMs;
        logs.nowMs += 4000;
        clean();
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(0L, 5L);
        assertThat(Files.getLastModifiedTime(logs.file(FileKind.LOG, 0)).toMillis())
                .isEqualTo(writtenMs);
        logs.nowMs += 1001;
        logs.applyRetention();
        assertThat(logs.log.startOffset()).isEqualTo(5);
    }

    @Test
    void aSegmentInWhichNothingChangesIsNotWritten() throws IOException {
        start();
        write("a=1", "b=1");
        settle();
        Segment before = logs.log.contents().segments().first();
        assertThat(clean()).isOne();
        assertThat(logs.log.contents().segments().first()).isSameAs(before);
    }

    @Test
    void theDirtyRatioAndTheMinimumLagHoldAPassBack() throws IOException {
        start("log.cleaner.min.cleanable.ratio", "0.5", "log.cleaner.min.compaction.lag.ms", "500");
        write("a=1", "a=2", "b=1", "c=1");
        settle();
        assertThat(clean()).isZero();
        logs.nowMs += 500;
        assertThat(clean()).isOne();
        write("a=3");
        settle();
        logs.nowMs += 500;
        assertThat(clean()).isZero();
        write("b=2");
        settle();
        logs.nowMs += 500;
        clean();
        assertThat(texts()).containsExactly("c=1", "a=3", "b=2");
    }

    @Test
    void theMaximumLagRollsAnIdleLogAndOverridesTheRatio() throws IOException {
        start("log.cleaner.min.cleanable.ratio", "1", "log.cleaner.max.compaction.lag.ms", "500");
        write("a=1", "b=1");
        settle();
        clean();
        write("a=2");
        logs.log.setHighWatermark(3);
        logs.nowMs += 499;
        assertThat(clean()).isZero();
        logs.nowMs++;
        clean();
        assertThat(texts()).containsExactly("b=1", "a=2");
    }

    @Test
    void aLogThatIsNotCompactedIsLeftAlone() throws IOException {
        start("log.cleanup.policy", "delete");
        write("a=1", "a=2");
        settle();
        assertThat(clean()).isZero();
    }

    @Test
    void keysAreHashedWithSipHash() {
        SipHash hash = new SipHash(0x0706050403020100L, 0x0f0e0d0c0b0a0908L);
        ByteBuffer input = ByteBuffer.wrap(HexFormat.of().parseHex("ff000102030405060708090a0b0c0d0e"));
        hash.hash(input, 1, 0);
        assertThat(List.of(hash.low(), hash.high())).containsExactly(0xe6a825ba047f81a3L, 0x930255c71472f66dL);
        hash.hash(input, 1, 15);
        assertThat(List.of(hash.low(), hash.high())).containsExactly(0x11a8b03399e99354L, 0xd9c3cf970fec087eL);
    }
}
