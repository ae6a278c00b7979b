package dev.odradek.server.coordinator;

import static org.awaitility.Awaitility.await;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.record.Marker;
import dev.odradek.record.RecordBatch;
import dev.odradek.record.RecordCursor;
import dev.odradek.server.replication.LedPartition;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A led partition in memory, whose replication a test can hold back or fail. */
public final class MemoryPartition implements LedPartition {
    private final TopicPartition id;
    private final int leaderEpoch;
    private final List<byte[]> batches = new ArrayList<>();
    private final List<CompletableFuture<Long>> held = new ArrayList<>();
    private long endOffset;
    private boolean holding;

    public MemoryPartition(TopicPartition id, int leaderEpoch) {
        this.id = id;
        this.leaderEpoch = leaderEpoch;
    }

    @Override
    public synchronized long endOffset() {
        return endOffset;
    }

    @Override
    public synchronized CompletableFuture<Long> appendTransactional(
            ByteBuf batch, long endOffsetBeforeCheck, long timeoutMs) {
        long producerId = new RecordBatch(batch, 0).producerId();
        boolean ended = batches.stream()
                .map(bytes -> new RecordBatch(Unpooled.wrappedBuffer(bytes), 0))
                .anyMatch(stored -> stored.isControl()
                        && stored.producerId() == producerId
                        && stored.baseOffset() >= endOffsetBeforeCheck);
        return ended
                ? CompletableFuture.failedFuture(new RefusedException(ErrorCode.INVALID_TXN_STATE))
                : append(batch, timeoutMs);
    }

    /** The same log under the next leader epoch. */
    public synchronized MemoryPartition nextEpoch() {
        MemoryPartition next = new MemoryPartition(id, leaderEpoch + 1);
        next.batches.addAll(batches);
        next.endOffset = endOffset;
        return next;
    }

    public synchronized MemoryPartition hold() {
        holding = true;
        return this;
    }

    /** Waits until this many appends and loads are held. */
    public List<CompletableFuture<Long>> held(int count) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(this::heldSoFar, all -> all.size() >= count);
    }

    public void add(byte[] key, byte[] value) {
        append(batchOf(key, value).buffer(), 0);
    }

    public void endTransaction(long producerId, boolean commit) {
        append(new Marker(commit, 0).toBatch(producerId, 0, 0).buffer(), 0);
    }

    /** Each record as {@code key=value} in hexadecimal. */
    public List<String> records() {
        List<String> records = new ArrayList<>();
        replay(bytes -> {
            RecordCursor cursor = new RecordCursor().reset(new RecordBatch(bytes, 0));
            while (cursor.next()) {
                byte[] value = cursor.value();
                records.add(HexFormat.of().formatHex(cursor.key()) + "="
                        + (value == null ? null : HexFormat.of().formatHex(value)));
            }
        });
        return records;
    }

    @Override
    public TopicPartition id() {
        return id;
    }

    @Override
    public int leaderEpoch() {
        return leaderEpoch;
    }

    @Override
    public synchronized CompletableFuture<Long> append(ByteBuf batch, long timeoutMs) {
        byte[] copy = ByteBufUtil.getBytes(batch);
        RecordBatch stored = new RecordBatch(Unpooled.wrappedBuffer(copy), 0);
        stored.stamp(endOffset, leaderEpoch);
        endOffset = stored.nextOffset();
        batches.add(copy);
        return onceReplicated(stored.baseOffset());
    }

    @Override
    public synchronized void replay(Consumer<ByteBuf> reader) {
        batches.forEach(batch -> reader.accept(Unpooled.wrappedBuffer(batch)));
    }

    @Override
    public synchronized CompletableFuture<Long> replicated() {
        return onceReplicated(endOffset);
    }

    private CompletableFuture<Long> onceReplicated(long offset) {
        if (!holding) {
            return CompletableFuture.completedFuture(offset);
        }
        CompletableFuture<Long> future = new CompletableFuture<>();
        held.add(future);
        return future;
    }

    private synchronized List<CompletableFuture<Long>> heldSoFar() {
        return List.copyOf(held);
    }

    private static RecordBatch batchOf(byte[] key, byte[] value) {
        BatchBuilder builder = new BatchBuilder(Unpooled.buffer(), Compression.NONE);
        builder.append(0, key, value);
        return builder.close();
    }
}
