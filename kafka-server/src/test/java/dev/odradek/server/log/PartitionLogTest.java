package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.batch;
import static dev.odradek.server.log.TestLogs.bytesOf;
import static dev.odradek.server.log.TestLogs.range;
import static dev.odradek.server.log.TestLogs.stamped;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RequestHeader;
import dev.odradek.protocol.WireWriter;
import dev.odradek.protocol.message.ApiKey;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionLogTest extends LogFixture {
    @Test
    void aNewLogStartsAndEndsAtZero() {
        PartitionLog log = logs.start();
        assertThat(List.of(log.startOffset(), log.endOffset(), log.highWatermark()))
                .containsOnly(0L);
        assertThat(log.read(0, NO_LIMIT, 100, true).sizeInBytes()).isZero();
        assertRefused(ErrorCode.OFFSET_OUT_OF_RANGE, () -> log.read(1, NO_LIMIT, 100, true));
        assertThat(log.offsetForTime(0, NO_LIMIT)).isNull();
        assertThat(log.endOfEpoch(0)).isEqualTo(EpochEnd.UNKNOWN);
    }

    @Test
    void anOversizedBatchIsReturnedOnlyWhenOneIsDemanded() {
        PartitionLog log = logs.start();
        logs.appendMany(3);
        assertThat(bytesOf(log.read(1, NO_LIMIT, 10, true)).readableBytes()).isEqualTo(BATCH_BYTES);
        assertThat(log.read(1, NO_LIMIT, 10, false)).isSameAs(LogSlice.EMPTY);
        assertThat(log.read(2, 1, 1000, true)).isSameAs(LogSlice.EMPTY);
    }

    @Test
    void recentReadsReachFarBackUnderTrafficAndCrossRolls() {
        PartitionLog log = logs.start("log.segment.bytes", "100000");
        logs.appendMany(2000);
        for (long offset = 0; offset < 2000; offset += 97) {
            ByteBuf bytes = bytesOf(log.readRecent(offset, NO_LIMIT, 1, true));
            assertThat(new RecordBatch(bytes, 0).baseOffset()).isEqualTo(offset);
        }
    }

    @Test
    void slowTrafficKeepsTheRingSmall() {
        PartitionLog log = logs.start();
        for (int i = 0; i < 100; i++) {
            logs.nowMs += 1000;
            logs.appendMany(1);
        }
        assertThat(log.readRecent(70, NO_LIMIT, 1, true)).isNull();
        assertThat(bytesOf(log.readRecent(99, NO_LIMIT, 1, true)).readableBytes())
                .isEqualTo(BATCH_BYTES);
    }

    @Test
    void anIdleLogLetsGoOfItsFileAndItsMemory() throws IOException {
        PartitionLog log = logs.start();
        logs.appendMany(100);
        logs.runChores();
        logs.nowMs += 60_000;
        logs.runChores();
        assertThat(log.readRecent(99, NO_LIMIT, 1, true)).isNull();
        assertThat(log.contents().segments().active().index().pendingBytes()).isZero();
        logs.openFiles.closeIdle();
        logs.openFiles.closeIdle();
        assertThat(logs.openFiles.count()).isZero();
        logs.appendMany(1);
        assertThat(logs.readOffsets()).isEqualTo(range(0, 101));
    }

    @Test
    void openFilesStayWithinTheirBound() {
        logs.start("log.segment.bytes", "200");
        logs.appendMany(50);
        assertThat(logs.readOffsets()).isEqualTo(range(0, 50));
        assertThat(logs.openFiles.count()).isBetween(1, 8);
    }

    @Test
    void rollsBySizeAgeAndIndexFullness() throws IOException {
        PartitionLog log = logs.start("log.segment.bytes", TEN_BATCHES, "log.roll.ms", "1000");
        logs.appendMany(12);
        logs.nowMs += 1001;
        logs.appendMany(1);
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(0L, 10L, 12L);

        log.configure(logs.config().topicSettings(Map.of("segment.index.bytes", "48", "index.interval.bytes", "1")));
        logs.appendMany(7);
        logs.runChores();
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(0L, 10L, 12L, 19L);
        assertThat(logs.file(FileKind.OFFSET_INDEX, 12)).hasSize(48);
        assertThat(logs.offsetsOnDisk(FileKind.SNAPSHOT)).containsExactly(10L, 12L, 19L);
    }

    @Test
    void refusesABatchThatNoSegmentCouldHold() {
        logs.start("log.segment.bytes", "100");
        assertRefused(ErrorCode.RECORD_LIST_TOO_LARGE, () -> logs.appendMany(1));
    }

    @Test
    void aLargeSliceIsSentAsAFileRegionThatOutlivesItsLog() {
        PartitionLog log = logs.start();
        logs.appendMany(100);
        LogSlice slice = log.read(0, NO_LIMIT, 1 << 20, true);
        EmbeddedChannel channel = new EmbeddedChannel();
        WireWriter.writeResponse(
                channel,
                new RequestHeader(ApiKey.FETCH, 4, 1, null),
                (out, version) -> slice.writeTo(out),
                error -> {});
        channel.flush();
        slice.release();
        logs.store.delete(log.id());

        assertThat(channel.outboundMessages())
                .filteredOn(DefaultFileRegion.class::isInstance)
                .singleElement()
                .satisfies(region ->
                        assertThat(((DefaultFileRegion) region).count()).isEqualTo(100L * BATCH_BYTES));
        assertThat(logs.openFiles.count()).isOne();
        channel.finishAndReleaseAll();
        assertThat(logs.openFiles.count()).isZero();
        assertRefused(ErrorCode.NOT_LEADER_OR_FOLLOWER, () -> log.read(0, NO_LIMIT, 1, true));
        assertRefused(ErrorCode.NOT_LEADER_OR_FOLLOWER, () -> logs.appendMany(1));
    }

    @Test
    void epochsEndWhereTheNextBegins() {
        PartitionLog log = logs.start();
        logs.append(2, "a", "b");
        log.beginEpoch(3);
        log.beginEpoch(5);
        logs.append(5, "c");
        log.beginEpoch(8);
        assertThat(log.endOfEpoch(1)).isEqualTo(new EpochEnd(1, 0));
        assertThat(log.endOfEpoch(4)).isEqualTo(new EpochEnd(2, 2));
        assertThat(log.endOfEpoch(7)).isEqualTo(new EpochEnd(5, 3));
        assertThat(log.endOfEpoch(8)).isEqualTo(new EpochEnd(8, 3));
        assertThat(log.endOfEpoch(9)).isEqualTo(EpochEnd.UNKNOWN);

        log.truncateTo(3);
        assertThat(log.latestEpoch()).isEqualTo(5);
        logs.stop(true);
        assertThat(logs.file("leader-epoch-checkpoint")).hasContent("0\n2\n2 0\n5 2\n");
    }

    @Test
    void aFollowerSkipsAPartialBatchAndLaterEpochs() {
        PartitionLog log = logs.start();
        log.appendAsFollower(
                Unpooled.copiedBuffer(stamped(0, 1, "a"), stamped(1, 1, "b").slice(0, 40)), 1);
        assertThat(log.endOffset()).isOne();
        log.appendAsFollower(Unpooled.copiedBuffer(stamped(1, 1, "b"), stamped(2, 2, "c")), 1);
        assertThat(logs.readOffsets()).containsExactly(0L, 1L);
    }

    @Test
    void aFollowerWritesNothingOfABadFetch() {
        PartitionLog log = logs.start();
        ByteBuf damaged = Unpooled.copiedBuffer(stamped(0, 1, "a"), stamped(1, 1, "b"));
        damaged.setByte(damaged.writerIndex() - 2, 'x');
        assertRefused(ErrorCode.CORRUPT_MESSAGE, () -> log.appendAsFollower(damaged, 1));
        ByteBuf repeated = Unpooled.copiedBuffer(stamped(0, 1, "a"), stamped(0, 1, "b"));
        assertRefused(ErrorCode.INVALID_RECORD, () -> log.appendAsFollower(repeated, 1));
        assertThat(logs.file(FileKind.LOG, 0)).isEmptyFile();
    }

    @Test
    void anEmptyFollowerTakesABatchThatBeginsBelowItsStart() {
        PartitionLog log = logs.start();
        log.restartAt(11);
        log.appendAsFollower(stamped(10, 1, "a", "b", "c"), 1);
        log = logs.restart(true);
        assertThat(List.of(log.startOffset(), log.highWatermark(), log.endOffset()))
                .containsExactly(11L, 11L, 13L);
        assertThat(log.offsetForTime(0, NO_LIMIT)).isEqualTo(new TimedOffset(1000, 11, 1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsCrossTheGapsThatCompactionLeaves(boolean cleanly) {
        long far = 3L << 31;
        logs.start()
                .appendAsFollower(
                        Unpooled.copiedBuffer(stamped(5, 0, "a"), stamped(90, 0, "b"), stamped(far, 0, "c")), 0);
        assertThat(logs.readOffsets()).containsExactly(5L, 90L, far);
        logs.restart(cleanly);
        assertThat(logs.readOffsets()).containsExactly(5L, 90L, far);
    }

    @Test
    void aBatchThatCompactionEmptiedStillCarriesItsOffsets() {
        ByteBuf emptied = stamped(0, 0, "a", "b").writerIndex(RecordBatch.HEADER_BYTES);
        emptied.setInt(8, RecordBatch.HEADER_BYTES - RecordBatch.PREFIX_BYTES).setInt(57, 0);
        new RecordBatch(emptied, 0).setProducer(2000, 0, 0);
        logs.start().appendAsFollower(emptied, 0);
        PartitionLog log = logs.restart(false);
        assertThat(log.endOffset()).isEqualTo(2);
        assertThat(bytesOf(log.read(1, NO_LIMIT, 100, true))).isEqualTo(emptied);
        assertThat(log.offsetForTime(0, NO_LIMIT)).isNull();
    }

    @Test
    void findsTheFirstRecordAtATimeAmongUnorderedOnes() {
        PartitionLog log = logs.start();
        BatchBuilder builder = new BatchBuilder(Unpooled.buffer(), Compression.GZIP);
        LongStream.of(500, 100, 900, 900, 300).forEach(timestamp -> builder.append(timestamp, null, null));
        log.appendAsLeader(builder.close(), 4, logs.nowMs);
        log.appendAsLeader(batch(2000, "late"), 4, logs.nowMs);
        assertThat(log.offsetForTime(600, NO_LIMIT)).isEqualTo(new TimedOffset(900, 2, 4));
        assertThat(log.offsetForTime(901, 5)).isNull();
        assertThat(log.offsetOfMaxTimestamp(5)).isEqualTo(new TimedOffset(900, 2, 4));
    }

    @Test
    void listsSegmentStartsForTheOldestListOffsets() {
        PartitionLog log = logs.start("log.segment.bytes", TEN_BATCHES);
        logs.appendMany(10);
        long firstMs = logs.nowMs++;
        logs.appendMany(15);
        assertThat(log.offsetsBefore(-1, 3, 23)).containsExactly(23L, 20L, 10L);
        assertThat(log.offsetsBefore(-2, 3, 23)).containsExactly(0L);
        assertThat(log.offsetsBefore(firstMs, 3, 23)).containsExactly(0L);
        assertThat(log.offsetsBefore(firstMs - 1, 3, 23)).isEmpty();
    }
}
