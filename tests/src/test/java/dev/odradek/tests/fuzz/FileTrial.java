package dev.odradek.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.Compression;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.legacy.MessageSetBuilder;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.log.LogSlice;
import dev.odradek.server.log.LogStore;
import dev.odradek.server.log.PartitionLog;
import dev.odradek.server.support.StartupException;
import dev.odradek.tests.harness.Folders;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The input replaces one file of a log directory: its first byte picks the file and its second holds flags. The
 * directory is refused with a message, or it opens. Unless the file is a segment, every record is then still read.
 */
final class FileTrial implements Target.Trial {
    private static final TopicPartition PARTITION = new TopicPartition("orders", 0);
    private static final Uuid TOPIC_ID = new Uuid(1, 2);
    private static final String CLEAN_STOP_MARKER = ".kafka_cleanshutdown";
    private static final int CRASHED = 1;
    private static final int RENEW_CRCS = 2;
    private static final int TRANSACTIONS = 6;
    private static final long END_OFFSET = TRANSACTIONS * (Batches.RECORDS + 1L);
    private static final long NO_LIMIT = Long.MAX_VALUE;

    /** What a kept input's first byte means, so add only at the end. */
    private static final List<String> FILES = List.of(
            "orders-0/00000000000000000000.log",
            "orders-0/00000000000000000000.index",
            "orders-0/00000000000000000000.timeindex",
            "orders-0/00000000000000000000.txnindex",
            "orders-0/00000000000000000012.log",
            "orders-0/00000000000000000012.index",
            "orders-0/00000000000000000012.timeindex",
            "orders-0/00000000000000000012.txnindex",
            "orders-0/00000000000000000024.snapshot",
            "orders-0/producer-batches",
            "orders-0/leader-epoch-checkpoint",
            "orders-0/partition.metadata",
            "replication-offset-checkpoint",
            "recovery-point-offset-checkpoint",
            "log-start-offset-checkpoint",
            "cleaner-offset-checkpoint",
            "meta.properties",
            CLEAN_STOP_MARKER);

    private final Path scratch = Folders.temporary();
    private final Path original = scratch.resolve("original");
    private final Path changed = scratch.resolve("changed");

    FileTrial() {
        BrokerConfig config = config(original);
        LogStore store = LogStore.lock(config);
        store.load(0, "cluster");
        PartitionLog log = store.open(Map.of(PARTITION, TOPIC_ID)).get(PARTITION);
        log.configure(config.topicSettings(Map.of("segment.ms", "2500")));
        List<Compression> codecs = List.of(Compression.values());
        long nowMs = System.currentTimeMillis();
        for (int i = 0; i < TRANSACTIONS; i++, nowMs += 1000) {
            Compression codec = codecs.get(i % codecs.size());
            log.appendAsLeader(Batches.filled(codec, nowMs).closeTransactional(i, 0, 0), i, nowMs);
            log.appendAsLeader(new Marker(i % 2 == 1, 0).toBatch(i, 0, nowMs), i, nowMs);
        }
        log.setHighWatermark(END_OFFSET);
        store.close(1);
    }

    private static BrokerConfig config(Path directory) {
        return BrokerConfig.of(Map.of(
                "zookeeper.connect", "127.0.0.1:1",
                "log.dirs", directory.toString(),
                "log.index.interval.bytes", "1",
                "log.cleaner.enable", "false"));
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int file = 0; file < FILES.size(); file++) {
            byte[] content = Folders.read(original.resolve(FILES.get(file)));
            seeds.add(ByteBuffer.allocate(2 + content.length)
                    .put((byte) file)
                    .put((byte) (file % 2 == 0 ? RENEW_CRCS : CRASHED))
                    .put(content)
                    .array());
        }
        seeds.add(oldSegment(0));
        seeds.add(oldSegment(1));
        return seeds;
    }

    /** The first segment in message format 0 or 1. */
    private static byte[] oldSegment(int magic) {
        ByteBuf input = Unpooled.buffer().writeByte(0).writeByte(magic == 0 ? CRASHED : 0);
        long offset = 0;
        for (Compression codec : List.of(Compression.NONE, Compression.GZIP, Compression.SNAPPY, Compression.LZ4)) {
            MessageSetBuilder messages = new MessageSetBuilder(input, magic, codec, false);
            for (int i = 0; i < Batches.RECORDS; i++, offset++) {
                messages.append(offset, offset, new byte[1], new byte[i]);
            }
            messages.close();
        }
        return ByteBufUtil.getBytes(input);
    }

    @Override
    public void run(byte[] input) throws IOException {
        if (input.length < 2 || input[0] < 0 || input[0] >= FILES.size()) {
            return;
        }
        String file = FILES.get(input[0]);
        boolean isSegment = file.endsWith(".log");
        byte[] content = Arrays.copyOfRange(input, 2, input.length);
        Folders.delete(changed);
        Folders.copy(original, changed);
        Files.write(
                changed.resolve(file),
                isSegment && (input[1] & RENEW_CRCS) != 0 ? Batches.withValidCrcs(content) : content);
        if ((input[1] & CRASHED) != 0) {
            Files.delete(changed.resolve(CLEAN_STOP_MARKER));
        }
        try {
            openAndRead(isSegment);
        } catch (StartupException refused) {
            assertThat(file).as(refused.getMessage()).isIn("meta.properties", "orders-0/partition.metadata");
            assertThat(refused).hasMessageContaining(changed.resolve(file).toString());
        }
    }

    private void openAndRead(boolean segmentChanged) {
        LogStore store = LogStore.lock(config(changed));
        store.load(0, "cluster");
        try {
            for (PartitionLog log : store.logs()) {
                read(log, segmentChanged);
            }
            assertThat(store.logs()).hasSize(1);
        } catch (RefusedException refused) {
            assertThat(segmentChanged).as("a refusal: %s", refused).isTrue();
        } finally {
            store.close(2);
        }
    }

    private static void read(PartitionLog log, boolean segmentChanged) {
        assertThat(log.highWatermark()).isBetween(log.startOffset(), log.endOffset());
        assertThat(log.lastStableOffset()).isLessThanOrEqualTo(log.highWatermark());
        if (!segmentChanged) {
            assertThat(log.endOffset()).isEqualTo(END_OFFSET);
        }
        for (long offset = log.startOffset(); offset < Math.min(END_OFFSET, log.endOffset()); offset++) {
            LogSlice slice = log.read(offset, NO_LIMIT, 1, true);
            ByteBuf bytes = slice.copy(ByteBufAllocator.DEFAULT);
            try {
                if (!segmentChanged) {
                    RecordBatch batch = RecordBatch.splitAnyFormat(bytes).get(0);
                    assertThat(batch.hasValidCrc()).isTrue();
                    assertThat(offset).isBetween(batch.baseOffset(), batch.lastOffset());
                }
            } finally {
                bytes.release();
                slice.release();
            }
            log.epochAt(offset);
            log.abortsOverlapping(offset, END_OFFSET);
        }
        log.offsetForTime(0, NO_LIMIT);
        log.offsetOfMaxTimestamp(NO_LIMIT);
        log.endOfEpoch(TRANSACTIONS / 2);
    }

    @Override
    public void close() {
        Folders.delete(scratch);
    }
}
