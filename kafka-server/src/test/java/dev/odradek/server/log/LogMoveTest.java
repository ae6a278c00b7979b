package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.ORDERS;
import static dev.odradek.server.log.TestLogs.TOPIC_ID;
import static dev.odradek.server.log.TestLogs.assertRefused;
import static dev.odradek.server.log.TestLogs.bytesOf;
import static dev.odradek.server.log.TestLogs.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogMoveTest extends MoveFixture {
    private Appended writeInTransaction(long producerId, int sequence) {
        BatchBuilder batch = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
        batch.append(logs.nowMs, new byte[1], new byte[1]);
        return logs.log.appendAsLeader(batch.closeTransactional(producerId, 0, sequence), 0, logs.nowMs);
    }

    private List<String> batches() {
        List<String> all = new ArrayList<>();
        for (long offset = logs.log.startOffset(); offset < logs.log.endOffset(); offset++) {
            all.add(ByteBufUtil.hexDump(bytesOf(logs.log.read(offset, NO_LIMIT, 1, true))));
        }
        return all;
    }

    @Test
    void theCopyShowsItsLagAndThenTakesTheLogsPlace() {
        logs.appendMany(35);
        LogMove move = moveTo(second);
        move.copySome(buffer.clear().limit(5 * BATCH_BYTES));
        assertThat(replicasOnDisk()).containsExactly("first/orders-0", "second/orders-0-future");
        assertThat(logs.store.usage().get(1).partitions())
                .containsExactly(new DirectoryUsage.Held(ORDERS, 5 * BATCH_BYTES, 30, true));

        copyUntilReady(move);
        logs.appendMany(12);
        move.swap(buffer);
        logs.appendMany(5);

        assertThat(replicasOnDisk()).containsExactly("second/orders-0");
        assertThat(logs.store.usage())
                .map(DirectoryUsage::partitions)
                .containsExactly(
                        List.of(), List.of(new DirectoryUsage.Held(ORDERS, 52 * BATCH_BYTES, 0, false)), List.of());
        assertThat(logs.readOffsets()).isEqualTo(range(0, 52));
        assertThat(logs.restart(true).topicId()).isEqualTo(TOPIC_ID);
        assertThat(logs.readOffsets()).isEqualTo(range(0, 52));
    }

    @Test
    void aReadThatHasBegunOutlivesTheOriginal() {
        logs.appendMany(5);
        LogSlice slice = logs.log.read(0, NO_LIMIT, 10_000, true);
        LogDirectory original = logs.log.directory();
        finish(moveTo(second));
        original.chores().deleteNow();
        ByteBuf bytes = bytesOf(slice);
        assertThat(RecordBatch.splitAnyFormat(bytes)).hasSize(5).allMatch(RecordBatch::hasValidCrc);
    }

    @ParameterizedTest
    @ValueSource(strings = {"running", "stopped", "crashed"})
    void producersAndTransactionsCarryOn(String afterwards) {
        writeInTransaction(1, 0);
        logs.log.appendAsLeader(new Marker(false, 0).toBatch(1, 0, logs.nowMs), 0, logs.nowMs);
        writeInTransaction(2, 0);
        logs.appendMany(25);
        writeInTransaction(2, 1);
        finish(moveTo(second));
        if (!afterwards.equals("running")) {
            logs.restart(afterwards.equals("stopped"));
        }
        assertThat(logs.log.abortsOverlapping(0, 5)).map(Abort::producerId).containsExactly(1L);
        assertThat(logs.log.lastStableOffset()).isEqualTo(2);
        assertThat(writeInTransaction(2, 0).baseOffset()).as("a retry").isEqualTo(2);
        assertThat(logs.log.endOffset()).isEqualTo(29);
    }

    @Test
    void segmentsKeepTheirAge() throws IOException {
        logs.appendMany(15);
        FileTime old = FileTime.fromMillis(1_000_000);
        Files.setLastModifiedTime(FileKind.LOG.in(first.resolve("orders-0"), 0), old);
        finish(moveTo(second));
        assertThat(Files.getLastModifiedTime(FileKind.LOG.in(second.resolve("orders-0"), 0)))
                .isEqualTo(old);
    }

    @Test
    void compactionWaitsForTheEndOfTheMove() {
        logs.log.configure(logs.config().topicSettings(Map.of("cleanup.policy", "compact")));
        Cleaner cleaner = new Cleaner(logs.config(), logs.store::logs, () -> logs.nowMs, Disk::rename);
        for (int i = 0; i < 100; i++) {
            BatchBuilder batch = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
            batch.append(logs.nowMs, new byte[1], new byte[100]);
            logs.log.appendAsLeader(batch.close(), 0, logs.nowMs);
        }
        logs.log.setHighWatermark(100);
        LogMove move = moveTo(second);
        assertThat(cleaner.cleanNext()).isFalse();
        finish(move);
        assertThat(cleaner.cleanNext()).isTrue();
        List<Long> left = logs.readOffsets();
        assertThat(left).hasSizeLessThan(12).endsWith(99L);
        finish(moveTo(first));
        logs.restart(false);
        assertThat(logs.readOffsets()).isEqualTo(left);
    }

    @Test
    void anotherRequestRepeatsRedirectsOrCancels() {
        logs.appendMany(15);
        LogMove move = moveTo(second);
        move.copySome(buffer.clear());
        assertThat(moveTo(second)).isSameAs(move);
        moveTo(third);
        assertThat(replicasOnDisk()).containsExactly("first/orders-0", "third/orders-0-future");
        assertThat(moveTo(first)).isNull();
        assertThat(replicasOnDisk()).containsExactly("first/orders-0");
    }

    @Test
    void deletingTheLogDeletesItsCopyEvenOnTheEveOfTheSwap() {
        logs.appendMany(15);
        LogMove move = moveTo(second);
        copyUntilReady(move);
        logs.store.delete(ORDERS);
        move.swap(buffer);
        assertThat(logs.store.moves().next()).isNull();
        assertThat(replicasOnDisk()).isEmpty();
    }

    @Test
    void aMissingLogIsCreatedWhereItWasWishedUnlessTooManyWishesFollowed() {
        for (int index = 0; index <= Placement.MAX_WISHES; index++) {
            TopicPartition id = new TopicPartition("later", index);
            assertRefused(ErrorCode.REPLICA_NOT_AVAILABLE, () -> logs.store.move(id, first + "/"));
        }
        assertThat(List.of(0, 1))
                .map(index -> new TopicPartition("later", index))
                .map(id -> logs.store.open(Map.of(id, TOPIC_ID)).get(id).logDir())
                .containsExactly(second, first);
    }

    @Test
    void refusesOtherPathsAndNamesThatFitNoDirectory() {
        for (String path : List.of("second", "", "\0", second + "/orders-0", logs.root.toString())) {
            assertRefused(ErrorCode.LOG_DIR_NOT_FOUND, () -> logs.store.move(ORDERS, path));
        }
        for (String topic : List.of("../orders", "t".repeat(249))) {
            assertRefused(
                    ErrorCode.INVALID_TOPIC_EXCEPTION,
                    () -> logs.store.move(new TopicPartition(topic, 0), second.toString()));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theMovedLogIsTheSameWhateverHappensToItMeanwhile(long seed) throws IOException {
        Random random = new Random(seed);
        logs.settings.put("log.retention.bytes", Integer.toString(40 * BATCH_BYTES));
        logs.restart(true);
        int epoch = 0;
        for (Path destination : List.of(second, third, first, third)) {
            moveTo(destination);
            for (int step = 0; step < 60; step++) {
                long inside =
                        logs.log.startOffset() + random.nextLong(logs.log.endOffset() - logs.log.startOffset() + 1);
                switch (random.nextInt(30)) {
                    case 0, 1, 2 -> logs.log.truncateTo(Math.max(inside, logs.log.endOffset() - 15));
                    case 3 -> logs.log.advanceStartOffset(inside);
                    case 4, 5 -> logs.applyRetention();
                    case 6 -> logs.log.restartAt(logs.log.endOffset() + random.nextInt(3));
                    case 7 -> logs.restart(random.nextBoolean());
                    case 8 -> logs.runChores();
                    default -> {}
                }
                for (int i = random.nextInt(5); i > 0; i--) {
                    logs.append(epoch += random.nextInt(10) / 9, "%0100d".formatted(random.nextInt(1 << 30)));
                }
                logs.log.setHighWatermark(logs.log.endOffset());
                logs.store.moves().next().copySome(buffer.clear());
            }
            List<String> before = batches();
            LeaderEpochs epochs = logs.log.contents().epochs();
            finish(logs.store.moves().next());
            assertThat(batches()).isEqualTo(before);
            assertThat(logs.restart(random.nextBoolean()).logDir()).isEqualTo(destination);
            assertThat(batches()).isEqualTo(before);
            assertThat(logs.log.contents().epochs()).isEqualTo(epochs);
        }
    }
}
