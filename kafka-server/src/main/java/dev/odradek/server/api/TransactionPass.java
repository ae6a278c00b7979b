package dev.odradek.server.api;

import dev.odradek.protocol.RefusedException;
import dev.odradek.record.RecordBatch;
import dev.odradek.server.log.ProducerSummary;
import dev.odradek.server.replication.Leadership;
import dev.odradek.server.replication.TransactionCheck;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A transactional batch's leave to be appended. The first of a transaction in a partition needs the coordinator's
 * word, and the word is void if a marker has been appended since it was asked for.
 */
record TransactionPass(Leadership leadership, long askedAtOffset, CompletableFuture<?> verdict) {
    private static final CompletableFuture<?> GRANTED = CompletableFuture.completedFuture(true);

    /** Only the header of {@code batch} is read, and it need not be valid. */
    static TransactionPass ask(
            TransactionCheck check, String transactionalId, Leadership leadership, RecordBatch batch) {
        long endOffset = leadership.log().endOffset();
        ProducerSummary known = leadership.log().producer(batch.producerId());
        boolean open = known != null && known.transactionStartOffset() >= 0 && known.epoch() == batch.producerEpoch();
        // The log's own refusal of an old epoch is the one that clients expect.
        boolean fenced = known != null && known.epoch() > batch.producerEpoch();
        return new TransactionPass(
                leadership,
                endOffset,
                open || fenced
                        ? GRANTED
                        : check.verify(
                                transactionalId,
                                batch.producerId(),
                                batch.producerEpoch(),
                                leadership.log().id()));
    }

    /** Call once the verdict is in. */
    Leadership.Write append(RecordBatch batch, boolean awaitIsr, long timeoutMs) {
        try {
            verdict.join();
        } catch (CompletionException e) {
            RefusedException refusal = RefusedException.in(e);
            throw refusal == null ? e : refusal;
        }
        return leadership.writeInTransaction(batch, askedAtOffset, awaitIsr, timeoutMs);
    }
}
