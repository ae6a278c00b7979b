package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.ORDERS;
import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moves under crashes and failing disks. The log holds the offsets from 3 to 35. */
class LogMoveFaultTest extends MoveFixture {
    /** Passes through a move without any tidying, as the end of the process would. */
    private static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private int renames;

    @BeforeEach
    void fillTheLog() throws IOException {
        logs.appendMany(35);
        logs.log.advanceStartOffset(3);
        logs.runChores();
    }

    private void assertIntact() {
        assertThat(logs.readOffsets()).isEqualTo(range(3, 35));
        assertThat(logs.log.highWatermark()).isEqualTo(35);
    }

    /** The moments are those before and after each rename. */
    private void crashInSwapAt(int moment) {
        LogMove move = moveTo(second);
        copyUntilReady(move);
        assertThatThrownBy(() -> move.swap(buffer, (from, to) -> {
                    if (moment == 2 * renames) {
                        throw new Crash();
                    }
                    Disk.rename(from, to);
                    if (moment == 2 * renames++ + 1) {
                        throw new Crash();
                    }
                }))
                .isInstanceOf(Crash.class);
        logs.stop(false);
    }

    private void swapWithFailingRenames(List<Integer> failing) {
        LogMove move = moveTo(second);
        copyUntilReady(move);
        move.swap(buffer, (from, to) -> {
            if (failing.contains(renames++)) {
                throw new IOException("Input/output error");
            }
            Disk.rename(from, to);
        });
        assertThat(logs.store.moves().next()).isNull();
    }

    @ParameterizedTest
    @CsvSource({"0, first", "1, second", "2, second", "3, second"})
    void aCrashAnywhereInTheSwapLeavesOneWholeReplica(int moment, String home) {
        crashInSwapAt(moment);
        assertThat(logs.start().logDir()).hasFileName(home);
        assertIntact();

        logs.appendMany(1);
        if (home.equals("first")) {
            finish(logs.store.moves().next());
        }
        logs.restart(false);
        assertThat(replicasOnDisk()).containsExactly("second/orders-0");
        assertThat(logs.readOffsets()).isEqualTo(range(3, 36));
    }

    @Test
    void aCompleteCopyWaitsWhileTheOriginalMayBeInAnOfflineDirectory() throws IOException {
        crashInSwapAt(0);
        Path away = Files.move(first, logs.root.resolve("away"));
        Files.createFile(first);
        logs.store = LogStore.lock(logs.config());
        logs.store.recover(0, "cluster");
        assertThat(logs.store.isOffline(ORDERS, false)).isTrue();
        logs.stop(true);

        Files.delete(first);
        Files.move(away, first);
        assertThat(logs.start().logDir()).isEqualTo(first);
        finish(logs.store.moves().next());
        assertIntact();
    }

    @Test
    void aCopyThatTheOriginalHasOutgrownIsNeverTakenForTheReplica() throws IOException {
        crashInSwapAt(0);
        logs.start();
        logs.appendMany(1);
        logs.stop(false);
        Disk.deleteTree(first);
        assertThat(logs.start().endOffset()).isZero();
        assertThat(FileKind.LOG.in(futureIn(second), 0)).isNotEmptyFile();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartKeepsTheSegmentsThatWereFinished(boolean cleanly) {
        LogMove move = moveTo(second);
        for (int step = 0; step < 5; step++) {
            move.copySome(buffer.clear());
        }
        logs.restart(cleanly);
        move = logs.store.moves().next();
        assertThat(copyUntilReady(move)).isEqualTo(15 * BATCH_BYTES);
        finish(move);
        logs.restart(false);
        assertIntact();
    }

    @Test
    void aCopyThatApacheKafkaLeftIsDoneAgain() throws IOException {
        logs.stop(true);
        Path future = Files.createDirectory(second.resolve("orders-0.49021c9198f54702b62cd301b0e03c5d-future"));
        TopicIdFile.write(future, TestLogs.TOPIC_ID);
        for (long offset : new long[] {0, 17}) {
            Files.write(FileKind.LOG.in(future, offset), new byte[17 * BATCH_BYTES]);
            Files.write(FileKind.OFFSET_INDEX.in(future, offset), new byte[4096]);
        }
        logs.start();
        finish(logs.store.moves().next());
        assertThat(logs.restart(true).logDir()).isEqualTo(second);
        assertIntact();
    }

    @Test
    void aCopyOfAnEarlierTopicOfTheSameNameIsDeleted() throws IOException {
        moveTo(second);
        logs.stop(false);
        TopicIdFile.write(futureIn(second), new Uuid(1, 2));
        logs.start();
        assertThat(logs.store.moves().next()).isNull();
        assertThat(replicasOnDisk()).containsExactly("first/orders-0");
    }

    @Test
    void aFailingDestinationGoesOfflineAlone() throws IOException {
        LogMove move = moveTo(second);
        move.copySome(buffer.clear());
        Disk.deleteTree(second);
        move.copySome(buffer.clear());
        assertThat(logs.store.moves().next()).isNull();
        assertThat(logs.store.usage()).map(DirectoryUsage::online).containsExactly(true, false, true);
        assertRefused(ErrorCode.KAFKA_STORAGE_ERROR, () -> moveTo(second));
        finish(moveTo(third));
        assertIntact();
    }

    @Test
    void aFullDestinationEndsTheMoveAndRefusesAnother() {
        LogMove move = moveTo(second);
        move.copySome(buffer.clear());
        move.destination().chores().failed(new IOException("No space left on device"));
        move.copySome(buffer.clear());
        assertThat(replicasOnDisk()).containsExactly("first/orders-0");
        assertThat(logs.store.usage()).allMatch(DirectoryUsage::online);
        assertRefused(ErrorCode.KAFKA_STORAGE_ERROR, () -> moveTo(second));
        assertIntact();
    }

    @Test
    void aLostSegmentEndsTheMoveAndSparesTheDestination() throws IOException {
        logs.restart(true);
        Files.delete(FileKind.LOG.in(first.resolve("orders-0"), 10));
        LogMove move = moveTo(second);
        for (int step = 0; step < 200; step++) {
            move.copySome(buffer.clear());
        }
        assertThat(replicasOnDisk()).containsExactly("first/orders-0");
        assertThat(logs.store.usage()).allMatch(DirectoryUsage::online);
    }

    @Test
    void theOriginalIsPutBackIfTheCopyCannotTakeItsName() {
        swapWithFailingRenames(List.of(1));
        assertThat(logs.store.isOffline(ORDERS, false)).isFalse();
        logs.appendMany(20);
        assertThat(logs.restart(true).logDir()).isEqualTo(first);
        assertThat(logs.readOffsets()).isEqualTo(range(3, 55));
    }

    @Test
    void ifThatFailsTooTheReplicaIsOfflineUntilAStartFindsTheCopy() {
        swapWithFailingRenames(List.of(1, 2));
        assertThat(logs.store.isOffline(ORDERS, false)).isTrue();
        assertThat(logs.restart(true).logDir()).isEqualTo(second);
        assertIntact();
    }
}
