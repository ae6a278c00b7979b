package dev.odradek.server.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a loss of power or a passing shortage leaves half done. */
class InterruptedWorkTest extends CompactionFixture {
    @ParameterizedTest
    @ValueSource(ints = {0, 4})
    void aClosedSegmentThatLostWholeBatchesEndsTheLog(int batchesLeft) throws IOException {
        logs.start("log.segment.bytes", TEN_BATCHES);
        logs.runChores();
        logs.appendMany(25);
        logs.stop(false);
        cut(10, (long) batchesLeft * BATCH_BYTES);
        assertThat(logs.start().endOffset()).isEqualTo(10 + batchesLeft);
        assertThat(logs.readOffsets()).isEqualTo(TestLogs.range(0, 10 + batchesLeft));
    }

    @Test
    void theGapsThatAFollowerCopiesAreNoLoss() throws IOException {
        start("log.segment.bytes", "100");
        logs.runChores();
        for (long offset : new long[] {0, 50, 1L << 33}) {
            RecordBatch batch = builderOf(Compression.NONE, "a=1").close();
            batch.stamp(offset, 0);
            logs.log.appendAsFollower(batch.buffer(), 0);
        }
        logs.stop(false);
        start();
        assertThat(records()).extracting(Seen::offset).containsExactly(0L, 50L, 1L << 33);
    }

    @Test
    void compactedSegmentsSurviveLostCheckpointsAndTwoCrashes() throws IOException {
        start("log.segment.bytes", "200");
        for (int i = 0; i < 4; i++) {
            write(i + "=stays");
            write("a=" + i);
        }
        settle();
        clean();
        var before = records();
        logs.stop(false);
        Files.delete(logs.root.resolve("recovery-point-offset-checkpoint"));
        Files.deleteIfExists(logs.root.resolve("cleaner-offset-checkpoint"));
        start();
        logs.stop(false);
        start();
        assertThat(records()).isEqualTo(before);
    }

    @Test
    void anAbortDoesNotOutliveItsMarker() throws IOException {
        start();
        writeInTransaction(7, "a=1");
        logs.log.files().sync(true);
        long syncedBytes = Files.size(logs.file(FileKind.LOG, 0));
        end(7, false);
        logs.runChores();
        logs.stop(false);
        cut(0, syncedBytes);
        start();
        end(7, true);
        logs.stop(true);
        start();
        assertThat(logs.log.abortsOverlapping(0, 2)).isEmpty();
    }

    @Test
    void aTruncationThatAShortageStoppedIsFinishedBeforeTheNextAppend() throws IOException {
        failATruncation();
        assertThatThrownBy(() -> write("a=3")).isInstanceOf(RefusedException.class);
        write("a=3");
        assertThat(texts()).containsExactly("a=1", "a=3");
        assertThat(logs.log.producer(7)).isNull();
    }

    @Test
    void aStopWithATruncationUnfinishedIsNotClean() throws IOException {
        failATruncation();
        logs.stop(true);
        assertThat(logs.root.resolve(".kafka_cleanshutdown")).doesNotExist();
    }

    @Test
    void whatAFollowerWroteBeforeAFailedRollIsCompletedAtAStop() throws IOException {
        takeErrorsForShortages();
        start("log.segment.bytes", "200");
        write("a=1");
        logs.stop(true);
        start();
        ByteBuf fetched = Unpooled.buffer();
        for (int offset = 1; offset <= 2; offset++) {
            RecordBatch batch = builderOf(Compression.NONE, "a=2").close();
            batch.stamp(offset, 3);
            fetched.writeBytes(batch.buffer(), batch.start(), batch.sizeInBytes());
        }
        Path obstacle = Files.createDirectory(logs.file(FileKind.OFFSET_INDEX, 2));
        assertThatThrownBy(() -> logs.log.appendAsFollower(fetched, 3)).isInstanceOf(UncheckedIOException.class);
        Files.delete(obstacle);
        logs.stop(true);
        assertThat(logs.file("leader-epoch-checkpoint")).content().contains("3 1");
    }

    @Test
    void aHalfCreatedPartitionIsFinishedInTheSameDirectory() throws IOException {
        start("log.dirs", logs.root.resolve("a") + "," + logs.root.resolve("b"));
        TopicPartition id = new TopicPartition("other", 0);
        Files.createDirectory(logs.log.logDir().resolve("other-0"));
        assertThat(logs.store.open(Map.of(id, Uuid.ZERO_UUID)).get(id).logDir()).isEqualTo(logs.log.logDir());
    }

    @Test
    void aTruncationIntoACompactedSegmentLeavesNoTransactionOpen() throws IOException {
        start("log.segment.bytes", "250");
        write("kept=" + "x".repeat(30));
        writeInTransaction(7, "a=1");
        roll();
        end(7, true);
        write("a=2");
        write("b=" + "x".repeat(50));
        writeInTransaction(7, "c=1");
        end(7, true);
        for (int pass = 0; pass < 3; pass++) {
            settle();
            clean();
            logs.nowMs += 2 * DELETE_RETENTION_MS;
        }
        logs.log.truncateTo(4);
        assertThat(logs.log.lastStableOffset()).isEqualTo(logs.log.endOffset());
        logs.runChores();
        assertThat(logs.restart(false).lastStableOffset()).isEqualTo(logs.log.endOffset());
    }

    @Test
    void aSnapshotThatRetentionCouldNotWriteIsWrittenOnceThereIsRoom() throws IOException {
        logs = new TestLogs(Files.createDirectory(logs.root.resolve("No space left")));
        logs.start();
        append(builderOf(Compression.NONE, "a=1").close(7, 0, 0));
        settle();
        Path obstacle = Files.createDirectory(Disk.withEnding(logs.file(FileKind.SNAPSHOT, 1), Disk.TEMPORARY));
        logs.log.advanceStartOffset(1);
        logs.applyRetention();
        assertThat(logs.offsetsOnDisk(FileKind.LOG)).containsExactly(1L);
        Files.delete(obstacle);
        logs.runChores();
        assertThat(logs.restart(false).producer(7)).isNotNull();
    }

    @Test
    void aFullDiskStillTakesMarkers() throws IOException {
        start();
        writeInTransaction(7, "a=1");
        DiskSpace space = logs.log.directory().space();
        while (!space.isFull()) {
            space.take(1 << 20, false);
        }
        assertThatThrownBy(() -> write("b=1")).isInstanceOf(RefusedException.class);
        end(7, true);
        assertThat(logs.log.endOffset()).isEqualTo(2);
    }

    private void failATruncation() throws IOException {
        takeErrorsForShortages();
        start();
        write("a=1");
        writeInTransaction(7, "a=2");
        Path obstacle = Files.createDirectory(logs.file(FileKind.TRANSACTION_INDEX, 0));
        assertThatThrownBy(() -> logs.log.truncateTo(1)).isInstanceOf(UncheckedIOException.class);
        Files.delete(obstacle);
    }

    /** An error's message holds the path, and a shortage is known by its message. */
    private void takeErrorsForShortages() throws IOException {
        logs = new TestLogs(Files.createDirectory(logs.root.resolve("Too many open files")));
    }
}
