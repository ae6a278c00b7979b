package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SyncTest extends LogFixture {
    @Test
    void recoveryChecksOnlyWhatFollowsARecoveryPointInsideTheSegment() throws IOException {
        writeWithRecoveryPointAt200();
        damageBatch(5);
        damageBatch(250);
        assertThat(logs.start().endOffset()).isEqualTo(250);
    }

    @Test
    void aResumedIndexEqualsOneThatWasBuiltFromTheStartEvenIfItWasPadded() throws IOException {
        writeWithRecoveryPointAt200();
        Path index = logs.file(FileKind.OFFSET_INDEX, 0);
        Files.write(index, new byte[8000], APPEND);
        Files.write(logs.file(FileKind.TIME_INDEX, 0), new byte[12_000], APPEND);
        logs.start();
        assertThat(logs.readOffsets()).isEqualTo(TestLogs.range(0, 300));
        assertThat(logs.log.offsetOfMaxTimestamp(TestLogs.NO_LIMIT).offset()).isZero();
        byte[] resumed = Files.readAllBytes(index);
        logs.stop(false);
        Files.delete(index);
        logs.start();
        assertThat(index).isNotEmptyFile().hasBinaryContent(resumed);
    }

    @Test
    void aSegmentThatEndsBeforeItsRecoveryPointIsCheckedFromItsStart() throws IOException {
        writeWithRecoveryPointAt200();
        try (FileChannel file = FileChannel.open(logs.file(FileKind.LOG, 0), WRITE)) {
            file.truncate(100 * BATCH_BYTES + 7);
        }
        logs.start();
        assertThat(logs.readOffsets()).isEqualTo(TestLogs.range(0, 100));
    }

    @Test
    void truncationTakesTheRecoveryPointBack() throws IOException {
        writeWithRecoveryPointAt200();
        logs.start().truncateTo(100);
        logs.appendMany(200);
        logs.stop(false);
        damageBatch(120);
        assertThat(logs.start().endOffset()).isEqualTo(120);
    }

    @Test
    void theActiveSegmentOfAQuietLogIsSynced() throws IOException {
        logs.start();
        logs.appendMany(7000);
        logs.runChores();
        assertThat(logs.log.files().recoveryPoint()).isZero();
        logs.nowMs += 10_000;
        logs.runChores();
        assertThat(logs.root.resolve("recovery-point-offset-checkpoint"))
                .content()
                .contains("orders 0 7000");
    }

    @Test
    void theWriteThatReachesFlushMessagesWaitsForASync() throws IOException {
        logs.start("log.flush.interval.messages", "3");
        logs.appendMany(2);
        assertThat((Object) logs.log.awaitedSync()).isNull();
        makeSyncsFail();
        logs.appendMany(1);
        CompletableFuture<Void> sync = logs.log.awaitedSync();
        await().until(sync::isCompletedExceptionally);
    }

    @Test
    void flushMsSyncsWithoutHoldingUpTheWriter() throws IOException {
        logs.start();
        logs.appendMany(1);
        logs.settings.put("log.flush.interval.ms", "5");
        logs.log.configure(logs.config().topicSettings(Map.of()));
        makeSyncsFail();
        logs.appendMany(1);
        assertThat((Object) logs.log.awaitedSync()).isNull();
        await().until(() -> !logs.log.directory().isOnline());
    }

    /** Appends go on through the open file, but a sync opens it by name. That is how a test sees one. */
    private void makeSyncsFail() throws IOException {
        Path segment = logs.file(FileKind.LOG, 0);
        Files.delete(segment);
        Files.createSymbolicLink(segment, segment);
    }

    private void writeWithRecoveryPointAt200() throws IOException {
        logs.start();
        logs.appendMany(200);
        logs.log.files().sync(true);
        logs.appendMany(100);
        logs.runChores();
        logs.stop(false);
    }

    private void damageBatch(int offset) throws IOException {
        try (FileChannel file = FileChannel.open(logs.file(FileKind.LOG, 0), WRITE)) {
            file.write(ByteBuffer.wrap(new byte[] {'x'}), (long) offset * BATCH_BYTES + 100);
        }
    }
}
