package dev.odradek.server.replication;

import dev.odradek.common.TopicPartition;
import io.netty.buffer.ByteBuf;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A partition that this broker leads, for one leader epoch, as a coordinator uses it. Thread-safe. */
public interface LedPartition {
    TopicPartition id();

    int leaderEpoch();

    /** Partitions that differ in this are loaded side by side. */
    default Path logDir() {
        return Path.of("");
    }

    /**
     * Appends one batch, in the order of the calls, and blocks no longer than an event loop may; the caller releases
     * the buffer. The future gives the base offset once the ISR has the batch, and fails with a RefusedException, also
     * when the epoch is over.
     */
    CompletableFuture<Long> append(ByteBuf batch, long timeoutMs);

    long endOffset();

    /**
     * As {@link #append}, for a transactional batch that passed its {@link TransactionCheck}. It fails with
     * INVALID_TXN_STATE if a marker of that producer has come since the log ended at {@code endOffsetBeforeCheck}.
     */
    CompletableFuture<Long> appendTransactional(ByteBuf batch, long endOffsetBeforeCheck, long timeoutMs);

    /**
     * Passes the whole log to {@code reader}, in borrowed buffers of whole batches. It blocks, and refuses with
     * NOT_LEADER_OR_FOLLOWER when the epoch is over.
     */
    void replay(Consumer<ByteBuf> reader);

    /** Completes once the ISR has all that the log holds now, and fails when the epoch ends before that. */
    CompletableFuture<Long> replicated();
}
