package dev.odradek.server.log;

import static dev.odradek.server.log.TestLogs.NO_LIMIT;
import static dev.odradek.server.log.TestLogs.bytesOf;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drives a log through random histories, and after each step compares what it answers with a list of batches. */
class LogModelTest extends LogFixture {
    private static final int RETENTION_BYTES = 6000;

    private record Stored(long offset, List<Long> timestamps, int epoch, ByteBuf bytes) {
        long nextOffset() {
            return offset + timestamps.size();
        }
    }

    private final List<Stored> model = new ArrayList<>();
    private Random random;
    private long startOffset;
    private long endOffset;
    private int epoch;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 35, 53, 58, 65, 147})
    void answersLikeAListOfBatches(long seed) throws IOException {
        random = new Random(seed);
        logs.start(
                "log.segment.bytes", Integer.toString(600 + random.nextInt(3000)),
                "log.index.interval.bytes", Integer.toString(random.nextInt(400)),
                "log.retention.bytes", Integer.toString(RETENTION_BYTES),
                "log.retention.ms", "-1");
        for (int step = 0; step < 400; step++) {
            switch (random.nextInt(40)) {
                case 0, 1 -> truncate();
                case 2 -> restart(true);
                case 3 -> restart(false);
                case 4 -> tearTail();
                case 5, 6, 7 -> logs.runChores();
                case 8, 9 -> applyRetention();
                case 10, 11, 12 -> epoch++;
                case 13, 14, 15, 16, 17, 18 -> follow();
                default -> lead();
            }
            assertThat(List.of(logs.log.startOffset(), logs.log.endOffset())).containsExactly(startOffset, endOffset);
            checkRead();
            checkTimes();
            checkEpochs();
            checkRetry();
        }
    }

    private RecordBatch nextBatch() {
        List<Long> timestamps = random.longs(1 + random.nextInt(4), endOffset, endOffset + 50)
                .boxed()
                .toList();
        BatchBuilder builder =
                new BatchBuilder(Unpooled.wrappedBuffer(new byte[600]).clear(), Compression.NONE);
        for (long timestamp : timestamps) {
            builder.append(timestamp, null, new byte[random.nextInt(80)]);
        }
        // The sequence equals the offset, so it is right whatever a truncation has removed.
        RecordBatch batch = builder.close(1, 0, (int) endOffset);
        model.add(new Stored(endOffset, timestamps, epoch, batch.buffer()));
        endOffset += timestamps.size();
        return batch;
    }

    private void lead() {
        logs.log.appendAsLeader(nextBatch(), epoch, logs.nowMs);
    }

    private void follow() {
        ByteBuf fetched = Unpooled.EMPTY_BUFFER;
        for (int count = random.nextInt(12); count > 0; count--) {
            long offset = endOffset;
            RecordBatch batch = nextBatch();
            batch.stamp(offset, epoch);
            fetched = Unpooled.copiedBuffer(fetched, batch.buffer());
        }
        logs.log.appendAsFollower(fetched, epoch);
    }

    private void truncate() {
        long offset = Math.max(startOffset, endOffset - random.nextInt(60));
        logs.log.truncateTo(offset);
        dropFrom(offset);
    }

    private void dropFrom(long offset) {
        model.removeIf(batch -> batch.nextOffset() > offset);
        endOffset = model.isEmpty() ? startOffset : model.get(model.size() - 1).nextOffset();
    }

    private void restart(boolean cleanly) {
        long highWatermark = logs.log.highWatermark();
        logs.restart(cleanly);
        if (cleanly) {
            assertThat(logs.log.highWatermark()).isEqualTo(highWatermark);
        }
    }

    /** Loses a random part of the last segment, as a loss of power may. */
    private void tearTail() throws IOException {
        logs.stop(false);
        long baseOffset = Collections.max(logs.offsetsOnDisk(FileKind.LOG));
        long keptBytes;
        try (FileChannel file = FileChannel.open(logs.file(FileKind.LOG, baseOffset), WRITE)) {
            keptBytes = random.nextInt((int) file.size() + 1);
            file.truncate(keptBytes);
        }
        long survivingEnd = baseOffset;
        for (Stored batch : model) {
            if (batch.offset() >= baseOffset) {
                keptBytes -= batch.bytes().readableBytes();
                survivingEnd = keptBytes >= 0 ? batch.nextOffset() : survivingEnd;
            }
        }
        dropFrom(survivingEnd);
        logs.start();
    }

    private void applyRetention() throws IOException {
        long highWatermark = anyOffset();
        logs.log.setHighWatermark(highWatermark);
        logs.applyRetention();
        if (logs.log.startOffset() != startOffset) {
            startOffset = logs.log.startOffset();
            model.removeIf(batch -> batch.offset() < startOffset);
            assertThat(startOffset).isLessThanOrEqualTo(highWatermark);
            assertThat(model.stream()
                            .mapToInt(batch -> batch.bytes().readableBytes())
                            .sum())
                    .isGreaterThanOrEqualTo(RETENTION_BYTES);
        }
    }

    private long anyOffset() {
        return startOffset + random.nextInt((int) (endOffset - startOffset + 1));
    }

    private void checkRead() throws IOException {
        long offset = anyOffset();
        long limit = random.nextBoolean() ? NO_LIMIT : anyOffset();
        int maxBytes = random.nextInt(2000);
        boolean atLeastOne = random.nextBoolean();
        long segmentEnd = logs.offsetsOnDisk(FileKind.LOG).stream()
                .filter(base -> base > offset)
                .findFirst()
                .orElse(NO_LIMIT);
        ByteBuf expected = Unpooled.EMPTY_BUFFER;
        for (Stored batch : model) {
            if (batch.nextOffset() > offset) {
                boolean fits = expected.readableBytes() + batch.bytes().readableBytes() <= maxBytes
                        || (atLeastOne && !expected.isReadable());
                if (!fits || batch.nextOffset() > Math.min(limit, segmentEnd)) {
                    break;
                }
                expected = Unpooled.copiedBuffer(expected, batch.bytes());
            }
        }
        assertThat(bytesOf(logs.log.read(offset, limit, maxBytes, atLeastOne))).isEqualTo(expected);
        LogSlice recent = logs.log.readRecent(offset, limit, maxBytes, atLeastOne);
        if (recent != null) {
            assertThat(bytesOf(recent)).isEqualTo(expected);
        }
    }

    private void checkTimes() {
        long limit = anyOffset();
        long wanted = anyOffset() + 25;
        TimedOffset first = null;
        TimedOffset largest = null;
        for (Stored batch : model) {
            for (int i = 0; i < batch.timestamps().size() && batch.offset() + i < limit; i++) {
                TimedOffset record = new TimedOffset(batch.timestamps().get(i), batch.offset() + i, batch.epoch());
                first = first == null && record.timestamp() >= wanted ? record : first;
                largest = largest == null || record.timestamp() > largest.timestamp() ? record : largest;
            }
        }
        assertThat(logs.log.offsetForTime(wanted, limit)).isEqualTo(first);
        assertThat(logs.log.offsetOfMaxTimestamp(limit)).isEqualTo(largest);
    }

    private void checkEpochs() {
        if (!model.isEmpty()) {
            Stored batch = model.get(random.nextInt(model.size()));
            long end = model.stream()
                    .filter(other -> other.epoch() > batch.epoch())
                    .mapToLong(Stored::offset)
                    .findFirst()
                    .orElse(endOffset);
            assertThat(logs.log.epochAt(batch.offset())).isEqualTo(batch.epoch());
            assertThat(logs.log.endOfEpoch(batch.epoch())).isEqualTo(new EpochEnd(batch.epoch(), end));
            assertThat(logs.log.latestEpoch())
                    .isEqualTo(model.get(model.size() - 1).epoch());
        }
    }

    private void checkRetry() {
        if (!model.isEmpty()) {
            Stored last = model.get(model.size() - 1);
            assertThat(logs.log.appendAsLeader(new RecordBatch(last.bytes(), 0), epoch, logs.nowMs))
                    .isEqualTo(new Appended(last.offset(), last.nextOffset(), -1, true));
        }
    }
}
