package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.odradek.protocol.ErrorCode;
import dev.odradek.record.RecordBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding damage in one log, living with it, and filling its holes from the batches that it once had. */
class DamageTest extends CompactionFixture {
    private List<RecordBatch> originals;

    private void writeThreeSegments() throws IOException {
        logs.start("log.segment.bytes", TEN_BATCHES, "log.index.interval.bytes", "200");
        logs.appendMany(25);
        logs.runChores();
        originals = batches();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 8, 11, 12, 16, 17, 26, 100})
    void aFlippedByteCostsOneBatchUntilItIsRestored(int positionInBatch) throws IOException {
        writeThreeSegments();
        byte[] sound = Files.readAllBytes(logs.file(FileKind.LOG, 10));
        flip(10, 3 * BATCH_BYTES + positionInBatch);
        byte[] damaged = Files.readAllBytes(logs.file(FileKind.LOG, 10));
        logs.log.damage().suspect(0, NO_LIMIT);
        awaitHoles(new Hole(13, 14));
        assertThat(offsetsFrom(10)).isEqualTo(range(10, 13));
        assertRefused(ErrorCode.KAFKA_STORAGE_ERROR, () -> offsetsFrom(13));
        assertThat(offsetsFrom(14)).isEqualTo(range(14, 20));
        assertThat(logs.log.doubt()).isEqualTo(Doubt.LOST_RECORDS);
        restore();
        assertThat(logs.file(FileKind.LOG, 10)).hasBinaryContent(sound);
        assertThat(kept(10)).hasBinaryContent(damaged);
        assertThat(logs.restart(false).damage().holes()).isEmpty();
        assertThat(logs.readOffsets()).isEqualTo(range(0, 25));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void holesOutlastRestartsAndPartialRepairs(boolean cleanly) throws IOException {
        writeThreeSegments();
        logs.stop(cleanly);
        List.of(2, 3, 4, 8).forEach(batch -> flip(0, batch * BATCH_BYTES + 100));
        Files.delete(logs.file(FileKind.OFFSET_INDEX, 0));
        assertThat(logs.start().damage().holes()).containsExactly(new Hole(2, 5), new Hole(8, 9));
        assertThat(logs.restart(cleanly).damage().holes()).containsExactly(new Hole(2, 5), new Hole(8, 9));
        Restoration.run(logs.log, hole -> hole.from() == 2 ? pieceOf(new Hole(2, 3)) : null);
        assertThat(logs.restart(cleanly).damage().holes()).containsExactly(new Hole(3, 5), new Hole(8, 9));
        restore();
        assertThat(logs.readOffsets()).isEqualTo(range(0, 25));
        assertThat(kept(0)).hasSize(10L * BATCH_BYTES);
    }

    @ParameterizedTest
    @CsvSource({"-1, 10", "0, 10", "680, 14", "700, 14"})
    void aSyncedSegmentThatIsMissingOrShortLeavesAHole(int bytesLeft, long from) throws IOException {
        writeThreeSegments();
        logs.stop(true);
        if (bytesLeft < 0) {
            for (FileKind kind : FileKind.values()) {
                Files.deleteIfExists(logs.file(kind, 10));
            }
        } else {
            cut(10, bytesLeft);
        }
        assertThat(logs.start().damage().holes()).containsExactly(new Hole(from, 20));
        assertThat(logs.log.endOffset()).isEqualTo(25);
        restore();
        logs.restart(true);
        assertThat(logs.readOffsets()).isEqualTo(range(0, 25));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReadFindsASegmentThatIsCutOrRemovedWhileTheBrokerRuns(boolean removed) throws IOException {
        writeThreeSegments();
        logs.restart(true);
        cut(10, 700);
        if (removed) {
            Files.delete(logs.file(FileKind.LOG, 10));
        }
        assertRefused(ErrorCode.KAFKA_STORAGE_ERROR, () -> offsetsFrom(15));
        awaitHoles(new Hole(removed ? 10 : 14, 20));
        restore();
        assertThat(logs.readOffsets()).isEqualTo(range(0, 25));
    }

    @Test
    void aSearchByTimeFindsDamageAndDoesNotLeadPastIt() throws IOException {
        writeThreeSegments();
        flip(0, 100);
        assertRefused(ErrorCode.KAFKA_STORAGE_ERROR, () -> logs.log.offsetForTime(0, NO_LIMIT));
        awaitHoles(new Hole(0, 1));
        assertThat(logs.log.offsetForTime(0, NO_LIMIT).offset()).isZero();
    }

    @Test
    void anOffsetThatIsServedAgainAndAgainIsChecked() throws IOException {
        writeThreeSegments();
        flip(20, BATCH_BYTES + 100);
        for (int i = 0; i < 3; i++) {
            logs.log.damage().onServed(20, 25);
            logs.log.damage().onServed(24, 25);
            logs.nowMs += 300;
        }
        awaitHoles(new Hole(21, 22));
        logs.appendMany(1);
        restore();
        assertThat(logs.readOffsets()).isEqualTo(range(0, 26));
    }

    @Test
    void thePatrolFindsWhatNobodyReads() throws IOException {
        writeThreeSegments();
        flip(10, 100);
        logs.settings.put("log.check.interval.ms", "1");
        new Patrol(logs.log.directory(), logs.config()).start();
        awaitHoles(new Hole(10, 11));
    }

    @Test
    void compactionFindsDamageAndWaitsForItsRepair() throws IOException {
        start();
        write("a=1");
        write("a=2");
        settle();
        originals = batches();
        flip(0, RecordBatch.HEADER_BYTES + 5);
        clean();
        awaitHoles(new Hole(0, 1));
        logs.nowMs += 60_000;
        assertThat(clean()).isZero();
        restore();
        clean();
        assertThat(texts()).containsExactly("a=2");
    }

    @Test
    void theAbortsOfAMissingSegmentComeBackWithIt() throws IOException {
        logs.start();
        writeInTransaction(7, "a=1");
        roll();
        end(7, false);
        roll();
        write("b=1");
        originals = batches();
        List<Abort> aborts = logs.log.abortsOverlapping(0, 3);
        logs.stop(true);
        Files.delete(logs.file(FileKind.LOG, 1));
        logs.start();
        restore();
        assertThat(logs.log.abortsOverlapping(0, 3)).hasSize(1).isEqualTo(aborts);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyASoleReplicaSkipsTheOffsetsOfASyncedTailThatIsGone(boolean alone) throws IOException {
        writeThreeSegments();
        logs.stop(true);
        cut(20, 2 * BATCH_BYTES + 9);
        logs.start();
        logs.restart(false).damage().settleLostTail(alone);
        logs.restart(false);
        assertThat(logs.append(1, "next").baseOffset()).isEqualTo(alone ? 25 : 22);
        assertThat(logs.log.damage().holes()).isEqualTo(alone ? List.of(new Hole(22, 25)) : List.of());
        assertThat(kept(20)).hasSize(2 * BATCH_BYTES + 9);
    }

    @Test
    void offsetsThatAreGivenUpBecomeAGapForGood() throws IOException {
        writeThreeSegments();
        logs.stop(true);
        cut(10, 4 * BATCH_BYTES);
        Restoration.run(logs.start(), hole -> new Restoration.Piece(List.of(), hole.to(), true));
        assertThat(logs.restart(false).damage().holes()).isEmpty();
        assertThat(logs.readOffsets()).hasSize(19).doesNotContainAnyElementsOf(range(14, 20));
    }

    @ParameterizedTest
    @ValueSource(longs = {12, 13, 14})
    void aTruncationTakesTheHoleThatItReachesAndSparesTheKeptFile(long offset) throws IOException {
        writeThreeSegments();
        flip(10, 3 * BATCH_BYTES + 100);
        logs.log.damage().suspect(13, 14);
        awaitHoles(new Hole(13, 14));
        logs.log.truncateTo(offset);
        assertThat(logs.log.endOffset()).isEqualTo(Math.min(offset, 13));
        assertThat(logs.store.damagedLogs()).isEmpty();
        logs.appendMany(3);
        logs.restart(false);
        assertThat(logs.readOffsets()).isEqualTo(range(0, Math.min(offset, 13) + 3));
        assertThat(kept(10)).hasSize(10L * BATCH_BYTES);
    }

    @Test
    void whatFollowsATornPlaceIsKeptAside() throws IOException {
        logs.start("log.segment.bytes", TEN_BATCHES);
        logs.appendMany(25);
        logs.stop(false);
        flip(10, 100);
        assertThat(logs.start().endOffset()).isEqualTo(10);
        assertThat(kept(10)).hasSize(10L * BATCH_BYTES);
        assertThat(kept(20)).hasSize(5L * BATCH_BYTES);
    }

    @Test
    void aGapIsNoticedBeforeAnyCheckpointListsThePartition() throws IOException {
        logs.start("log.segment.bytes", TEN_BATCHES);
        logs.appendMany(25);
        logs.stop(false);
        cut(10, 4 * BATCH_BYTES);
        assertThat(logs.start().endOffset()).isEqualTo(14);
    }

    @Test
    void gapsThatApacheKafkaMayHaveMadeAreNeitherCutNorHoles() throws IOException {
        logs.start("log.segment.bytes", TEN_BATCHES);
        logs.runChores();
        logs.appendMany(25);
        logs.stop(false);
        // Apache Kafka loads the partition, compacts it, and is killed before it writes a checkpoint.
        Files.delete(logs.file("gapless-from-0.deleted"));
        cut(10, 4 * BATCH_BYTES);
        assertThat(logs.start().endOffset()).isEqualTo(25);
        assertThat(logs.restart(false).endOffset()).isEqualTo(25);
        assertThat(logs.store.damagedLogs()).isEmpty();
    }

    @Test
    void anErrorOfTheDeviceInAReadTakesTheDirectoryOffline() throws IOException {
        writeThreeSegments();
        logs.restart(true);
        Files.delete(logs.file(FileKind.LOG, 0));
        Files.createDirectory(logs.file(FileKind.LOG, 0));
        assertThatThrownBy(() -> offsetsFrom(0)).isInstanceOf(UncheckedIOException.class);
        assertThat(logs.log.directory().isOnline()).isFalse();
    }

    private void restore() throws IOException {
        Restoration.run(logs.log, this::pieceOf);
        assertThat(logs.store.damagedLogs()).isEmpty();
    }

    private Restoration.Piece pieceOf(Hole hole) {
        return new Restoration.Piece(originals.subList((int) hole.from(), (int) hole.to()), hole.to(), false);
    }

    private void awaitHoles(Hole... holes) {
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMinutes(1))
                .until(() -> !logs.log.damage().holes().isEmpty());
        // The check holds this lock until it has kept the file.
        logs.log.files().awaitChange();
        assertThat(logs.log.damage().holes()).containsExactly(holes);
    }

    private List<Long> offsetsFrom(long offset) {
        return RecordBatch.splitAnyFormat(TestLogs.bytesOf(logs.log.read(offset, NO_LIMIT, 100_000, true))).stream()
                .map(RecordBatch::baseOffset)
                .toList();
    }

    private Path kept(long baseOffset) {
        return logs.root.resolve("orders-0.%020d.log.1.damaged".formatted(baseOffset));
    }

    private void flip(long baseOffset, int position) {
        Faults.flipByte(logs.file(FileKind.LOG, baseOffset), position);
    }
}
