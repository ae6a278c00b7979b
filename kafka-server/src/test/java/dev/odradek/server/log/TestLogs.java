package dev.odradek.server.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.Uuid;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import dev.odradek.record.legacy.StandIn;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.replication.LoneReplica;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A store on real files with a clock that tests move. Its background work runs only when a test calls it. */
final class TestLogs implements AutoCloseable {
    static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    static final Uuid TOPIC_ID = LoneReplica.TOPIC_ID;
    static final long NO_LIMIT = Long.MAX_VALUE;

    final Path root;
    final Map<String, String> settings = new HashMap<>();
    final OpenFiles openFiles = new OpenFiles(8);

    /** Starts at the real time, since loading a segment takes its age from the file. */
    long nowMs = System.currentTimeMillis();

    /** Of the broker's run before the next start. A clean stop is in epoch 7. */
    long formerEpoch = 7;

    LogStore store;
    PartitionLog log;

    TestLogs(Path root) {
        this.root = root;
        settings.put("zookeeper.connect", "localhost:2181");
        settings.put("log.dirs", root.toString());
    }

    BrokerConfig config() {
        return BrokerConfig.of(settings);
    }

    /** Takes broker settings as key, value, key, value. */
    PartitionLog start(String... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            settings.put(pairs[i], pairs[i + 1]);
        }
        store = LogStore.lock(config(), () -> nowMs, openFiles);
        store.setFormerEpoch(formerEpoch);
        store.recover(0, "cluster");
        log = store.open(Map.of(ORDERS, TOPIC_ID)).get(ORDERS);
        log.configure(config().topicSettings(Map.of()));
        return log;
    }

    PartitionLog restart(boolean cleanly) {
        stop(cleanly);
        return start();
    }

    void stop(boolean cleanly) {
        if (cleanly) {
            store.close(7);
        } else {
            store.abandon();
        }
        store = null;
    }

    void runChores() throws IOException {
        writeBacklogs();
        for (LogDirectory directory : store.online()) {
            directory.busyLogs().syncClosedSegments();
            directory.writeCheckpointsIfChanged();
        }
    }

    void writeBacklogs() throws IOException {
        for (LogDirectory directory : store.online()) {
            directory.busyLogs().writeBacklogs();
        }
    }

    void applyRetention() throws IOException {
        for (PartitionLog each : store.logs()) {
            each.applyRetention(nowMs);
        }
    }

    Appended append(int epoch, String... values) {
        return log.appendAsLeader(batch(nowMs, values), epoch, nowMs);
    }

    void appendMany(int batches) {
        for (int i = 0; i < batches; i++) {
            append(0, "%0100d".formatted(log.endOffset()));
        }
        log.setHighWatermark(log.endOffset());
    }

    Path file(String name) {
        return root.resolve("orders-0").resolve(name);
    }

    Path file(FileKind kind, long offset) {
        return kind.in(root.resolve("orders-0"), offset);
    }

    List<Long> offsetsOnDisk(FileKind kind) throws IOException {
        return List.copyOf(new PartitionListing(root.resolve("orders-0"), openFiles).offsetsOf(kind));
    }

    /** The offset of every record that reads return, from the start of the log to its end. */
    List<Long> readOffsets() {
        List<Long> offsets = new ArrayList<>();
        long offset = log.startOffset();
        while (true) {
            List<RecordBatch> batches = batchesOf(log.read(offset, NO_LIMIT, 1000, true));
            if (batches.isEmpty()) {
                return offsets;
            }
            for (RecordBatch batch : batches) {
                batch.requireValidCrc();
                for (RecordCursor records = new RecordCursor().reset(batch); records.next(); ) {
                    offsets.add(records.offset());
                }
                offset = batch.nextOffset();
            }
        }
    }

    static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    static RecordBatch batch(long timestamp, String... values) {
        BatchBuilder builder =
                new BatchBuilder(Unpooled.wrappedBuffer(new byte[1024]).clear(), Compression.NONE);
        for (String value : values) {
            builder.append(timestamp, null, value.getBytes(UTF_8));
        }
        return builder.close();
    }

    /** As a leader would send them. */
    static ByteBuf stamped(long baseOffset, int epoch, String... values) {
        RecordBatch batch = batch(1000, values);
        batch.stamp(baseOffset, epoch);
        return batch.buffer();
    }

    /** With stand-ins for old entries. Releases the slice. */
    static List<RecordBatch> batchesOf(LogSlice slice) {
        return RecordBatch.splitAnyFormat(bytesOf(slice)).stream()
                .map(batch -> batch.isOlderFormat() ? StandIn.of(batch) : batch)
                .toList();
    }

    /** Releases the slice. */
    static ByteBuf bytesOf(LogSlice slice) {
        ByteBuf copy = slice.copy(ByteBufAllocator.DEFAULT);
        try {
            return Unpooled.wrappedBuffer(ByteBufUtil.getBytes(copy));
        } finally {
            copy.release();
            slice.release();
        }
    }

    static void assertRefused(ErrorCode error, Runnable action) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        RefusedException.class, e -> assertThat(e.error()).isEqualTo(error));
    }

    @Override
    public void close() {
        if (store != null) {
            store.abandon();
        }
    }
}
