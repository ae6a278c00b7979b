package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.header.internals.RecordHeaders;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Records for one partition, encoded straight into a pooled buffer. Sending threads append until it is sealed, by the
 * first record that does not fit or by the loop. From then on it belongs to the loop.
 */
final class ProducerBatch {
    private final TopicPartition partition;
    private final ByteBuf buffer;
    private final int reservedBytes;
    private final BatchBuilder builder;
    private final int fullAtBytes;
    private final List<PendingRecord> withCallbacks = new ArrayList<>();
    private final CompletableFuture<Outcome> result = new CompletableFuture<>();
    private @Nullable Pieces pieces;
    private boolean sealed;
    private boolean full;
    private int sizeInBytes;

    /** Takes over {@code buffer}. The first record is taken whatever its size. */
    ProducerBatch(TopicPartition partition, ByteBuf buffer, Compression compression, int fullAtBytes) {
        this.partition = partition;
        this.buffer = buffer;
        this.reservedBytes = buffer.capacity();
        this.builder = new BatchBuilder(buffer, compression);
        this.fullAtBytes = fullAtBytes;
    }

    /** Null if the batch is sealed, which it is after that in any case. */
    synchronized @Nullable PendingRecord tryAppend(SerializedRecord record) {
        if (sealed) {
            return null;
        }
        if (!builder.tryAppend(record.timestamp, record.key, record.value, record.headers, fullAtBytes)) {
            sealed = true;
            full = true;
            return null;
        }
        sizeInBytes = builder.sizeInBytes();
        PendingRecord pending = new PendingRecord(this, builder.recordCount() - 1, record);
        if (record.callback != null) {
            withCallbacks.add(pending);
        }
        return pending;
    }

    synchronized void seal() {
        sealed = true;
        if (pieces == null) {
            pieces = new Pieces(builder.recordCount());
        }
    }

    /** For the loop once it has called {@link #seal}, and for all once there is a result. */
    Pieces pieces() {
        return requireNonNull(pieces);
    }

    synchronized boolean isFull() {
        return full || sizeInBytes >= fullAtBytes;
    }

    /** Before compression. */
    synchronized int sizeInBytes() {
        return sizeInBytes;
    }

    TopicPartition partition() {
        return partition;
    }

    int reservedBytes() {
        return reservedBytes;
    }

    /** Never completes exceptionally: a failure is an outcome. */
    CompletableFuture<Outcome> result() {
        return result;
    }

    /** The current piece, compressed. The caller releases what it gets. */
    ByteBuf encode(long producerId, int epoch, int sequence, boolean transactional) {
        seal();
        RecordBatch whole = close(builder, producerId, epoch, sequence, transactional);
        if (pieces().isWhole()) {
            return buffer.retain();
        }
        ByteBuf copy = Unpooled.buffer();
        BatchBuilder piece = new BatchBuilder(copy, whole.compression());
        RecordCursor cursor = new RecordCursor().reset(whole);
        for (int index = 0; piece.recordCount() < pieces().length() && cursor.next(); index++) {
            if (index >= pieces().start()) {
                RecordHeaders headers = new RecordHeaders();
                cursor.forEachHeader(headers::add);
                piece.append(cursor.timestamp(), cursor.key(), cursor.value(), headers.toArray());
            }
        }
        close(piece, producerId, epoch, sequence, transactional);
        return copy;
    }

    private static RecordBatch close(
            BatchBuilder records, long producerId, int epoch, int sequence, boolean transactional) {
        return transactional
                ? records.closeTransactional(producerId, epoch, sequence)
                : records.close(producerId, epoch, sequence);
    }

    /** For a batch whose only record's send throws. */
    void discard() {
        buffer.release();
    }

    /** Gives up the buffer and runs the callbacks, and only then wakes those who wait. Call it once. */
    void complete(Outcome outcome) {
        seal();
        buffer.release();
        for (PendingRecord record : withCallbacks) {
            record.runCallback(outcome);
        }
        withCallbacks.clear();
        result.complete(outcome);
    }
}
