package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.ORDERS;
import static dev.odradek.server.log.TestLogs.TOPIC_ID;
import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.batch;
import static dev.odradek.server.log.TestLogs.bytesOf;
import static dev.odradek.server.log.TestLogs.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.RecordBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RetentionTest extends LogFixture {
    @Test
    void bySizeKeepsAtLeastTheLimit() throws IOException {
        PartitionLog log = logs.start("log.segment.bytes", TEN_BATCHES, "log.retention.bytes", TEN_BATCHES);
        List<Long> moves = new ArrayList<>();
        log.onStartOffsetMoved(() -> moves.add(log.startOffset()));
        logs.appendMany(35);
        logs.applyRetention();
        logs.applyRetention();
        assertThat(moves).containsExactly(20L);
        assertThat(logs.readOffsets()).isEqualTo(range(20, 35));
        assertRefused(ErrorCode.OFFSET_OUT_OF_RANGE, () -> log.read(19, NO_LIMIT, 1, true));
    }

    @Test
    void stopsAtTheHighWatermarkAndOtherwiseEmptiesTheLog() throws IOException {
        PartitionLog log = logs.start("log.segment.bytes", TEN_BATCHES, "log.retention.ms", "1000");
        logs.appendMany(25);
        log.setHighWatermark(19);
        logs.nowMs += 1001;
        logs.applyRetention();
        assertThat(log.startOffset()).isEqualTo(10);

        log.setHighWatermark(25);
        logs.applyRetention();
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(25L);
        assertThat(logs.restart(false).endOffset()).isEqualTo(25);
        assertThat(Disk.namesIn(logs.file(""))).noneMatch(FileKind::isLeftOver);
    }

    @Test
    void aRecordFromTheFutureDoesNotStallIt() throws IOException {
        PartitionLog log = logs.start("log.retention.ms", "1000");
        log.appendAsLeader(batch(Long.MAX_VALUE, "future"), 0, logs.nowMs);
        log.setHighWatermark(1);
        logs.applyRetention();
        assertThat(log.startOffset()).isZero();
        logs.nowMs += 1001;
        logs.applyRetention();
        assertThat(log.startOffset()).isOne();
    }

    @Test
    void sparesCompactedAndUnconfiguredLogs() throws IOException {
        logs.start("log.retention.ms", "1").configure(logs.config().topicSettings(Map.of("cleanup.policy", "compact")));
        logs.appendMany(3);
        logs.nowMs += 1000;
        logs.applyRetention();
        assertThat(logs.log.rules().keysRequired()).isTrue();
        logs.stop(true);

        logs.store = LogStore.lock(logs.config(), () -> logs.nowMs, logs.openFiles);
        logs.store.recover(0, "cluster");
        logs.applyRetention();
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(0L);
    }

    @Test
    void aSliceSurvivesTheUnlinkingOfItsSegment() throws IOException {
        PartitionLog log = logs.start("log.retention.bytes", "0", "log.segment.delete.delay.ms", "0");
        logs.appendMany(3);
        LogSlice slice = log.read(0, NO_LIMIT, 1000, true);
        logs.applyRetention();
        await().until(() -> !Files.exists(Disk.withEnding(logs.file(FileKind.LOG, 0), ".deleted")));
        assertThat(logs.file(FileKind.LOG, 0)).doesNotExist();
        assertThat(RecordBatch.splitAnyFormat(bytesOf(slice))).hasSize(3).allMatch(RecordBatch::hasValidCrc);
    }

    @Test
    void readersSeeWholeBatchesOrOutOfRangeWhileTheBackgroundDeletes() {
        logs.settings.putAll(Map.of(
                "log.segment.bytes",
                TEN_BATCHES,
                "log.retention.bytes",
                TEN_BATCHES,
                "log.retention.check.interval.ms",
                "1",
                "log.segment.delete.delay.ms",
                "0"));
        logs.store = LogStore.lock(logs.config());
        logs.store.load(0, "cluster");
        PartitionLog log = logs.store.open(Map.of(ORDERS, TOPIC_ID)).get(ORDERS);
        log.configure(logs.config().topicSettings(Map.of()));
        logs.log = log;
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 1000; i++) {
                logs.appendMany(3);
            }
        });
        while (!writer.isDone()) {
            long offset = log.startOffset();
            try {
                for (RecordBatch batch : RecordBatch.splitAnyFormat(bytesOf(log.read(offset, NO_LIMIT, 1000, true)))) {
                    assertThat(batch.baseOffset()).isEqualTo(offset++);
                    assertThat(batch.hasValidCrc()).isTrue();
                }
            } catch (RefusedException e) {
                assertThat(e.error()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
            }
        }
        writer.join();
        await().until(() -> log.startOffset() == 2990);
    }
}
