package dev.odradek.server.log;

import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Drives a log through random appends, transactions, rolls, truncations, cleanings and crashes. The model is the list of
 * batches that a log without compaction would hold. {@code -Dhistories=N} runs more.
 */
class CompactionModelTest extends CompactionFixture {
    private static final int PRODUCERS = 3;

    private final List<RecordBatch> model = new ArrayList<>();
    private Random random;
    private int values;

    /** What the other replicas hold: it is never truncated, and is fetched again after a crash. */
    private long committedOffset;

    private long commonOffset;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("histories", 8));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsLikeALogThatWasNeverCompacted(long seed) throws IOException {
        random = new Random(seed);
        start(
                "log.segment.bytes", Integer.toString(400 + random.nextInt(1500)),
                "log.index.interval.bytes", Integer.toString(random.nextInt(300)),
                "log.cleaner.dedupe.buffer.size", random.nextBoolean() ? "200" : "100000");
        // Until a checkpoint lists the partition, recovery cannot tell lost batches from compacted ones.
        logs.runChores();
        for (int step = 0; step < 200; step++) {
            switch (random.nextInt(31)) {
                case 0 -> truncate();
                case 1 -> losePower();
                case 2 -> crashInASwap();
                case 3 -> restartCleanly();
                case 4 -> logs.runChores();
                case 5 -> roll();
                case 6, 7 -> clean();
                case 8, 9 -> logs.nowMs += random.nextInt(1500);
                case 10, 11, 12 -> replicate();
                case 13, 14, 15, 16 -> model.add(end(random.nextInt(PRODUCERS), random.nextBoolean()));
                case 17 -> logs.log.files().sync(true);
                default -> appendRecords();
            }
            check();
        }
        for (int producer = 0; producer < PRODUCERS; producer++) {
            model.add(end(producer, true));
        }
        settle();
        commonOffset = endOffset();
        clean();
        logs.nowMs += DELETE_RETENTION_MS;
        clean();
        check();
        assertThat(texts())
                .filteredOn(text -> !text.equals("marker"))
                .containsExactlyInAnyOrderElementsOf(stateOf(committedInModel()).values());
    }

    private void appendRecords() {
        String[] records = random.ints(1 + random.nextInt(5), 0, 15)
                .mapToObj(key -> key + "=" + (random.nextInt(4) == 0 ? "" : values++))
                .toArray(String[]::new);
        BatchBuilder builder = builderOf(random.nextInt(4) == 0 ? Compression.GZIP : Compression.NONE, records);
        model.add(append(
                random.nextInt(3) == 0
                        ? builder.closeTransactional(random.nextInt(PRODUCERS), 0, 0)
                        : builder.close()));
    }

    private void replicate() {
        committedOffset = boundaryFrom(committedOffset);
        commonOffset = random.nextBoolean() ? committedOffset : commonOffset;
        tellOffsets();
    }

    private void tellOffsets() {
        logs.log.setHighWatermark(committedOffset);
        logs.log.setCommonOffset(commonOffset);
    }

    private void truncate() {
        long offset = boundaryFrom(committedOffset);
        logs.log.truncateTo(offset);
        model.removeIf(batch -> batch.baseOffset() >= offset);
    }

    private void restartCleanly() {
        logs.stop(true);
        start();
        tellOffsets();
    }

    private void losePower() throws IOException {
        long syncedOffset = logs.log.files().recoveryPoint();
        logs.stop(false);
        cutUnsynced(syncedOffset);
        start();
        catchUp(syncedOffset);
    }

    private void crashInASwap() throws IOException {
        long syncedOffset = Math.max(
                logs.log.files().recoveryPoint(),
                logs.log.contents().segments().active().baseOffset());
        if (crashBeforeRename(random.nextInt(14), () -> cutUnsynced(syncedOffset))) {
            catchUp(syncedOffset);
        }
    }

    /** Cuts one segment beyond an offset, and at random any later index and any file that is still .cleaned. */
    private void cutUnsynced(long syncedOffset) throws IOException {
        List<Long> bases = logs.offsetsOnDisk(FileKind.LOG);
        int first = (int) bases.stream().filter(base -> base <= syncedOffset).count() - 1;
        int victim = random.nextInt(first, bases.size());
        Path segment = logs.file(FileKind.LOG, bases.get(victim));
        cut(segment, wholeBytesBelow(segment, syncedOffset));
        if (random.nextBoolean()) {
            Files.write(segment, Arrays.copyOf(Files.readAllBytes(segment), wholeBytesBelow(segment, Long.MAX_VALUE)));
        }
        for (String name : Disk.namesIn(logs.file("")).stream().sorted().toList()) {
            boolean index = FileKind.INDEXES.stream().anyMatch(kind -> kind.offsetIn(name, "") >= syncedOffset);
            if ((index || name.endsWith(FileKind.CLEANED)) && random.nextBoolean()) {
                cut(logs.file(name), 0);
            }
        }
    }

    private static int wholeBytesBelow(Path segment, long offset) throws IOException {
        return RecordBatch.splitAnyFormat(Unpooled.wrappedBuffer(Files.readAllBytes(segment))).stream()
                .filter(batch -> batch.lastOffset() < offset)
                .mapToInt(RecordBatch::sizeInBytes)
                .sum();
    }

    private void cut(Path path, int minBytes) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.truncate(random.nextInt(minBytes, (int) file.size() + 1));
        }
    }

    private void catchUp(long syncedOffset) {
        long survivingOffset = logs.log.endOffset();
        assertThat(survivingOffset).isGreaterThanOrEqualTo(syncedOffset);
        model.removeIf(batch -> batch.baseOffset() >= Math.max(survivingOffset, committedOffset));
        model.stream().filter(batch -> batch.baseOffset() >= survivingOffset).forEach(this::append);
        tellOffsets();
    }

    private long boundaryFrom(long offset) {
        long[] ends = model.stream()
                .mapToLong(RecordBatch::nextOffset)
                .filter(end -> end >= offset)
                .toArray();
        return ends.length == 0 ? offset : ends[Math.max(random.nextInt(ends.length), random.nextInt(ends.length))];
    }

    private long endOffset() {
        return model.isEmpty() ? 0 : model.get(model.size() - 1).nextOffset();
    }

    private void check() {
        assertThat(logs.log.endOffset()).isEqualTo(endOffset());
        List<Seen> written =
                model.stream().flatMap(batch -> recordsOf(batch).stream()).toList();
        List<Seen> held = records();
        Set<Seen> heldSet = new HashSet<>(held);
        assertThat(held).isEqualTo(written.stream().filter(heldSet::contains).toList());

        List<Seen> committed = committedInModel();
        assertThat(stateOf(committedInLog())).isEqualTo(stateOf(committed));
        Map<String, Seen> latest = new HashMap<>();
        committed.forEach(record -> latest.put(keyOf(record), record));
        written.stream().filter(record -> record.text().equals("marker")).forEach(it -> latest.put("@" + it, it));
        assertThat(latest.values())
                .as("what a replica that is away has yet to learn")
                .allMatch(record -> record.offset() < commonOffset || heldSet.contains(record));
    }

    private List<Seen> committedInModel() {
        List<Seen> committed = new ArrayList<>();
        Map<Long, Boolean> outcomes = new HashMap<>();
        for (int i = model.size() - 1; i >= 0; i--) {
            RecordBatch batch = model.get(i);
            if (batch.isControl()) {
                outcomes.put(batch.producerId(), Marker.of(batch).commit());
            } else if (!batch.isTransactional() || outcomes.getOrDefault(batch.producerId(), true)) {
                committed.addAll(0, recordsOf(batch));
            }
        }
        return committed;
    }

    /** As a consumer does it: a producer's batches are dropped from an abort's first offset until a marker. */
    private List<Seen> committedInLog() {
        List<Abort> ahead = new ArrayList<>(logs.log.abortsOverlapping(0, endOffset()));
        Set<Long> aborting = new HashSet<>();
        List<Seen> committed = new ArrayList<>();
        for (RecordBatch batch : batches()) {
            List<Abort> begun = ahead.stream()
                    .filter(abort -> abort.firstOffset() <= batch.lastOffset())
                    .toList();
            ahead.removeAll(begun);
            begun.forEach(abort -> aborting.add(abort.producerId()));
            if (batch.isControl() && batch.recordCount() > 0) {
                aborting.remove(batch.producerId());
            } else if (!aborting.contains(batch.producerId())) {
                committed.addAll(recordsOf(batch));
            }
        }
        return committed;
    }

    private static Map<String, String> stateOf(List<Seen> records) {
        Map<String, String> state = new HashMap<>();
        records.forEach(record -> state.put(keyOf(record), record.text()));
        state.values().removeIf(text -> text.endsWith("="));
        return state;
    }

    private static String keyOf(Seen record) {
        return record.text().substring(0, record.text().indexOf('='));
    }
}
