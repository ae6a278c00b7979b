package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import dev.odradek.network.Transport;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.protocol.message.ProduceRequest;
import dev.odradek.record.BatchValidator;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.legacy.LegacyEntry;
import dev.odradek.server.log.LogSlice;
import dev.odradek.server.log.PartitionLog;
import io.netty.buffer.ByteBuf;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A leadership as a coordinator sees it. */
record CoordinatorLog(Leadership leadership, DiskLane lane) implements LedPartition {
    private static final int REPLAY_BYTES = 1 << 20;

    CoordinatorLog(Leadership leadership) {
        this(leadership, leadership.lane());
    }

    @Override
    public TopicPartition id() {
        return leadership.id();
    }

    @Override
    public Path logDir() {
        return leadership.log().logDir();
    }

    @Override
    public int leaderEpoch() {
        return leadership.leaderEpoch();
    }

    @Override
    public CompletableFuture<Long> append(ByteBuf batch, long timeoutMs) {
        return append(batch, valid -> leadership.write(valid, true, timeoutMs));
    }

    @Override
    public long endOffset() {
        return leadership.log().endOffset();
    }

    @Override
    public CompletableFuture<Long> appendTransactional(ByteBuf batch, long endOffsetBeforeCheck, long timeoutMs) {
        return append(batch, valid -> leadership.writeInTransaction(valid, endOffsetBeforeCheck, true, timeoutMs));
    }

    private CompletableFuture<Long> append(ByteBuf batch, Function<RecordBatch, Leadership.Write> write) {
        return onLane(batch.retain()::release, () -> {
            RecordBatch valid = BatchValidator.validate(
                    batch, leadership.log().rules(), ProduceRequest.MAX_VERSION, System.currentTimeMillis());
            return Objects.requireNonNull(write.apply(valid).replicated());
        });
    }

    @Override
    public CompletableFuture<Long> replicated() {
        return refusalInFuture(leadership::awaitLogEnd);
    }

    @Override
    public void replay(Consumer<ByteBuf> reader) {
        PartitionLog log = leadership.log();
        long end = leadership.bounds().logEnd();
        for (long offset = log.startOffset(); offset < end; ) {
            LogSlice slice = log.read(offset, end, REPLAY_BYTES, true);
            ByteBuf bytes;
            try {
                bytes = slice.copy(Transport.BUFFERS);
            } finally {
                slice.release();
            }
            try {
                leadership.requireCurrent();
                List<RecordBatch> batches = RecordBatch.splitAnyFormat(bytes);
                if (batches.isEmpty()) {
                    return;
                }
                RecordBatch last = batches.get(batches.size() - 1);
                offset = last.isOlderFormat() ? new LegacyEntry(last).nextOffset() : last.nextOffset();
                reader.accept(bytes.writerIndex(last.start() + last.sizeInBytes()));
            } finally {
                bytes.release();
            }
        }
    }

    /** Keeps to one lane throughout, also if the replica moves, so that the writes stay in order. */
    private CompletableFuture<Long> onLane(Runnable afterwards, Supplier<CompletableFuture<Long>> write) {
        if (lane.allowsInline()) {
            try {
                return refusalInFuture(write);
            } finally {
                afterwards.run();
            }
        }
        return lane.call(() -> refusalInFuture(write))
                .whenComplete((written, failure) -> afterwards.run())
                .thenCompose(written -> written);
    }

    private static CompletableFuture<Long> refusalInFuture(Supplier<CompletableFuture<Long>> action) {
        try {
            return action.get();
        } catch (RefusedException e) {
            return CompletableFuture.failedFuture(e);
        } catch (UncheckedIOException e) {
            return CompletableFuture.failedFuture(new RefusedException(ErrorCode.KAFKA_STORAGE_ERROR));
        }
    }
}
