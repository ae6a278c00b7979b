package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.Backoff;
import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.errors.RetriableException;
import dev.odradek.record.RecordBatch;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The unfinished batches of one partition: which may be sent, with which sequence, and in what order they finish. It
 * does no I/O and reads no clock.
 *
 * <p>After any failure it lets the other tries come back and then starts again from the oldest batch, alone until
 * that succeeds. It begins that way too, since a broker that does not know the producer takes any sequence, and so
 * could take a second batch after refusing the first.
 *
 * <p>A batch keeps its sequence for as long as it may have been written, even when an earlier one was given up. Only
 * when the broker reports a gap before the oldest batch is it certain that none of them was. Then they are numbered
 * from 0 under a new epoch, which also fences any old request that is still on its way. In a transaction only the
 * coordinator gives out epochs, so there the batch fails.
 */
final class PartitionQueue {
    private static final int UNNUMBERED = -1;

    /** A batch, and how far it has come. */
    static final class Entry {
        final PartitionQueue queue;
        final ProducerBatch batch;
        final long createdMs;
        private boolean due;
        private boolean inFlight;
        private int sequence = UNNUMBERED;
        private int failures;
        private @Nullable Outcome outcome;

        private Entry(PartitionQueue queue, ProducerBatch batch, long createdMs) {
            this.queue = queue;
            this.batch = batch;
            this.createdMs = createdMs;
        }

        /** It has lingered enough, is full, or is being flushed. */
        void makeDue() {
            due = true;
        }

        boolean isRetry() {
            return failures > 0;
        }

        boolean isInFlight() {
            return inFlight;
        }

        boolean isNumbered() {
            return sequence != UNNUMBERED;
        }

        Outcome outcome() {
            return requireNonNull(outcome);
        }
    }

    private final DeliveryRules rules;
    private final Backoff backoff;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private @Nullable Node leader;
    private int inFlight;
    private boolean pipelining;
    private long pausedUntilMs = Long.MIN_VALUE;
    private int failuresInARow;
    private @Nullable KafkaException lastFailure;

    private long producerId = RecordBatch.NO_PRODUCER_ID;
    private int epoch = UNNUMBERED;
    private int nextSequence;
    private boolean mustRenumber;

    PartitionQueue(DeliveryRules rules, Backoff backoff) {
        this.rules = rules;
        this.backoff = backoff;
    }

    Entry add(ProducerBatch batch, long nowMs) {
        Entry entry = new Entry(this, batch, nowMs);
        entries.add(entry);
        return entry;
    }

    @Nullable
    Node leader() {
        return leader;
    }

    void onLeader(@Nullable Node latest) {
        if (!Objects.equals(leader, latest)) {
            leader = latest;
            pipelining = false;
            pausedUntilMs = Long.MIN_VALUE;
        }
    }

    long pausedUntilMs() {
        return pausedUntilMs;
    }

    @Nullable
    KafkaException lastFailure() {
        return lastFailure;
    }

    /** The batch that may be sent now. The window counts from the oldest, so a repeat is one that the broker recalls. */
    @Nullable
    Entry sendable(long nowMs) {
        if (nowMs < pausedUntilMs || (inFlight > 0 && !pipelining)) {
            return null;
        }
        int window = rules.maxInFlight();
        for (Entry entry : entries) {
            if (window-- == 0) {
                break;
            }
            if (!entry.inFlight && entry.outcome == null) {
                return entry.due ? entry : null;
            }
            if (entry.outcome == null && !entry.batch.pieces().isWhole()) {
                break; // Nothing may overtake the pieces that are still to come.
            }
        }
        return null;
    }

    long producerId() {
        return producerId;
    }

    /** Whether sending must wait for {@link #adopt}: at the start, and when the epochs of an id are used up. */
    boolean needsProducerId() {
        return rules.idempotent()
                && (producerId == RecordBatch.NO_PRODUCER_ID || (mustRenumber && epoch == Short.MAX_VALUE));
    }

    void adopt(long id, int firstEpoch) {
        producerId = id;
        renumber(firstEpoch);
    }

    /** For transactions, whose sequences go on from one to the next for as long as the epoch stays. */
    void join(long id, int transactionEpoch) {
        if (producerId != id || epoch != transactionEpoch) {
            adopt(id, transactionEpoch);
        }
    }

    private void renumber(int newEpoch) {
        epoch = newEpoch;
        nextSequence = 0;
        mustRenumber = false;
        entries.forEach(entry -> entry.sequence = UNNUMBERED);
    }

    /** Takes what {@link #sendable} gave. The caller releases the bytes, and reports to {@link #onResult}. */
    ByteBuf send(Entry entry) {
        if (mustRenumber) {
            renumber(epoch + 1);
        }
        entry.batch.seal();
        if (rules.idempotent() && entry.sequence == UNNUMBERED) {
            entry.sequence = nextSequence;
            nextSequence =
                    RecordBatch.sequenceAfter(nextSequence, entry.batch.pieces().remaining());
        }
        ByteBuf bytes = entry.batch.encode(producerId, epoch, entry.sequence, rules.transactional());
        entry.inFlight = true;
        inFlight++;
        return bytes;
    }

    void onResult(Entry entry, Outcome result, long nowMs) {
        entry.inFlight = false;
        inFlight--;
        boolean oldest = entry == entries.peek();
        if (result.failure() == null) {
            endPiece(entry, result);
            if (oldest && !mustRenumber) {
                pipelining = true;
                failuresInARow = 0;
                lastFailure = null;
            }
            return;
        }
        pipelining = false;
        if (result.isGap() && rules.idempotent()) {
            // Behind an unfinished batch, this only echoes that batch's failure.
            if (oldest && rules.transactional()) {
                settle(entry, result);
            } else if (oldest) {
                mustRenumber = true;
                pause(result.failure(), nowMs);
            }
        } else if (result.failure() instanceof RetriableException && entry.failures++ < rules.retries()) {
            if (oldest) {
                pause(result.failure(), nowMs);
            }
        } else if (!result.isTooLarge() || !entry.batch.pieces().halve()) {
            endPiece(entry, result);
        }
    }

    /** The pieces share out the sequences of their batch, so those of later batches stay right. */
    private void endPiece(Entry entry, Outcome result) {
        int length = entry.batch.pieces().length();
        if (entry.outcome != null || !entry.batch.pieces().advance(result)) {
            settle(entry, result);
        } else if (entry.sequence != UNNUMBERED) {
            entry.sequence = RecordBatch.sequenceAfter(entry.sequence, length);
        }
    }

    private void pause(KafkaException cause, long nowMs) {
        lastFailure = cause;
        pausedUntilMs = nowMs + backoff.afterFailures(++failuresInARow);
    }

    /** Decides how a batch ends, even one that is in flight. The first decision stands. */
    void settle(Entry entry, Outcome outcome) {
        if (entry.outcome == null) {
            entry.outcome = outcome;
        }
    }

    /** Removes the oldest batch if it is settled. Later ones wait for it, so that callbacks keep their order. */
    @Nullable
    Entry pollFinished() {
        Entry oldest = entries.peek();
        return oldest != null && oldest.outcome != null ? entries.poll() : null;
    }
}
