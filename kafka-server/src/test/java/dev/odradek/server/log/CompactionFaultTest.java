package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.ORDERS;
import static dev.odradek.server.log.TestLogs.bytesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.metrics.Readings;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compaction beside crashes, errors, readers and other changes to the log. */
class CompactionFaultTest extends CompactionFixture {
    private static final List<String> WRITTEN = List.of("a=1", "x=aborted", "marker", "a=2", "b=1");
    private static final List<String> COMPACTED = List.of("marker", "a=2", "b=1");

    private void writeTwoSegments() throws IOException {
        start();
        write("a=1");
        writeInTransaction(1, "x=aborted");
        end(1, false);
        roll();
        write("a=2", "b=1");
        settle();
    }

    /** Four files become .swap, seven become .deleted, and four take their plain names. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
    void aCrashBeforeAnyRenameLeavesTheOldSegmentsOrTheNew(int rename) throws IOException {
        writeTwoSegments();
        assertThat(crashBeforeRename(rename, () -> {})).isTrue();
        assertThat(texts()).isEqualTo(rename < 4 ? WRITTEN : COMPACTED);
        assertThat(logs.log.abortsOverlapping(0, 5)).containsExactly(new Abort(1, 1, 2, 3));
    }

    @Test
    void aFullDiskLeavesNoFilesAndIsRetriedEverMoreSlowly() throws IOException {
        writeTwoSegments();
        renamer = (from, to) -> {
            if (from.toString().endsWith(".log.cleaned")) {
                throw new IOException("No space left on device");
            }
            Disk.rename(from, to);
        };
        assertThat(clean()).isOne();
        assertNoWorkFiles();
        assertThat(texts()).isEqualTo(WRITTEN);
        Readings gauges = new Readings(new Metrics());
        LogGauges.register(gauges.metrics(), List.of(logs.log.directory()), cleaner);
        String uncleanable =
                "uncleanable-partitions-count " + logs.log.directory().path();
        logs.nowMs += 1000;
        assertThat(gauges.now())
                .containsEntry(uncleanable, 1)
                .containsEntry("max-dirty-percent", 100)
                .containsEntry("time-since-last-run-ms", 1000L);
        assertThat(clean()).isOne();
        renamer = Disk::rename;
        logs.nowMs += 1999;
        assertThat(clean()).isZero();
        logs.nowMs++;
        clean();
        assertThat(texts()).isEqualTo(COMPACTED);
        assertThat(logs.log.directory().isOnline()).isTrue();
        assertThat(gauges.now()).containsEntry(uncleanable, 0).containsEntry("max-dirty-percent", 0);
    }

    @Test
    void aDamagedPartitionIsLeftAsItIsAndHoldsUpNoOther() throws IOException {
        writeTwoSegments();
        Path damaged = logs.file(FileKind.LOG, 0);
        byte[] bytes = Files.readAllBytes(damaged);
        bytes[RecordBatch.HEADER_BYTES + 5]++;
        Files.write(damaged, bytes);
        var other = new TopicPartition("other", 0);
        logs.log = logs.store.open(Map.of(other, TestLogs.TOPIC_ID)).get(other);
        logs.log.configure(logs.config().topicSettings(Map.of()));
        write("a=1", "a=2");
        settle();
        assertThat(clean()).isEqualTo(2);
        assertThat(texts()).containsExactly("a=2");
        assertThat(damaged).hasBinaryContent(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"truncation", "retention", "deletion"})
    void aChangeToTheLogVoidsTheSegmentThatIsBeingWritten(String change) throws IOException {
        writeTwoSegments();
        CleaningPlan plan = CleaningPlan.of(logs.log, null, logs.nowMs);
        CleanedSegment cleaned = new CleanedSegment(logs.log, plan::isOutdated, 0, Unpooled.buffer());
        switch (change) {
            case "truncation" -> logs.log.truncateTo(3);
            case "retention" -> {
                logs.log.advanceStartOffset(3);
                logs.applyRetention();
            }
            default -> recreate();
        }
        List<String> expected = texts();
        assertThatThrownBy(() -> cleaned.replace(plan.segments(), renamer)).isInstanceOf(CancellationException.class);
        cleaned.close();
        assertThat(texts()).isEqualTo(expected);
        assertNoWorkFiles();
    }

    @Test
    void theCheckpointFollowsPassesTruncationsAndDeletions() throws IOException {
        Path checkpoint = logs.root.resolve("cleaner-offset-checkpoint");
        writeTwoSegments();
        clean();
        logs.stop(true);
        assertThat(checkpoint).hasContent("0\n1\norders 0 5\n");
        start();
        assertThat(logs.log.files().cleanedOffset()).isEqualTo(5);
        logs.log.truncateTo(3);
        assertThat(checkpoint).hasContent("0\n0\n");
        settle();
        clean();
        logs.runChores();
        assertThat(checkpoint).hasContent("0\n1\norders 0 3\n");
        recreate();
        assertThat(checkpoint).hasContent("0\n0\n");
    }

    @Test
    void readersOutliveTheSwap() throws IOException {
        start("log.index.interval.bytes", "0");
        write("kept=1");
        write("a=first");
        LogSlice held = logs.log.read(0, NO_LIMIT, 1000, true);
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<?> reader = CompletableFuture.runAsync(() -> {
            while (!done.get()) {
                assertThat(texts()).startsWith("kept=1").hasSizeGreaterThan(1);
            }
        });
        try {
            for (int i = 0; i < 20; i++) {
                write("a=" + i);
                settle();
                clean();
            }
        } finally {
            done.set(true);
        }
        reader.join();
        assertThat(texts()).containsExactly("kept=1", "a=19");
        assertThat(recordsOf(RecordBatch.splitAnyFormat(bytesOf(held)).get(1)))
                .extracting(Seen::text)
                .containsExactly("a=first");
    }

    private void recreate() {
        logs.store.delete(ORDERS);
        logs.log = logs.store.open(Map.of(ORDERS, TestLogs.TOPIC_ID)).get(ORDERS);
    }
}
