package dev.odradek.clients.producer;

import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.InvalidTxnStateException;
import dev.odradek.common.errors.TransactionAbortedException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes transactions through their steps at the coordinator, one step at a time and in the order in which they were
 * asked for, and tells the sender which batches may go. Confined to the loop.
 *
 * <p>A request names no transaction, only the producer's epoch. So a copy of an EndTxn that was held up on its way would
 * end whichever transaction is open when it arrives. If a transaction leaves any such doubt, the next has a new epoch.
 */
final class TransactionSteps {
    private final TransactionState state;
    private final TransactionRequests requests;
    private final ClientLoop loop;
    private final Sender sender;

    /** The partitions that have been given a batch, and of those, the ones that the coordinator has yet to hear of. */
    private final Set<TopicPartition> written = new HashSet<>();

    private final Set<TopicPartition> unannounced = new HashSet<>();

    private CompletableFuture<?> lastStep = CompletableFuture.allOf();

    /** Follows the application's phase, but in step with the batches, which reach the loop through the same queue. */
    private boolean takingBatches;

    private boolean announcementDue;

    TransactionSteps(TransactionState state, TransactionRequests requests, ClientLoop loop, Sender sender) {
        this.state = state;
        this.requests = requests;
        this.loop = loop;
        this.sender = sender;
    }

    CompletableFuture<Void> initialize() {
        return enqueue(requests::takeNewEpoch, true);
    }

    void begin() {
        takingBatches = true;
    }

    /** Takes a new batch into the transaction, or returns why not. */
    @Nullable
    KafkaException admit(TopicPartition partition) {
        if (!takingBatches) {
            return new TransactionAbortedException("The transaction ended before the record could join it");
        }
        if (state.failure() == null && written.add(partition) && unannounced.add(partition) && !announcementDue) {
            announcementDue = true;
            // After the batches that are already waiting, so that their partitions share a request.
            CompletableFuture<Boolean> gathered = new CompletableFuture<>();
            loop.execute(() -> gathered.complete(true));
            enqueue(() -> gathered.thenCompose(ignored -> announcePartitions()), false);
        }
        return state.failure();
    }

    /** Whether the partition's batches may be sent. If so, the queue has the transaction's id and epoch. */
    boolean clear(PartitionQueue queue, TopicPartition partition) {
        if (state.failure() != null || unannounced.contains(partition)) {
            return false;
        }
        queue.join(requests.producerId(), requests.epoch());
        return true;
    }

    @Nullable
    KafkaException failure() {
        return state.failure();
    }

    /** A failed batch that took sequences has left a gap in them, or may yet arrive. */
    void onBatchEnded(PartitionQueue.Entry entry) {
        KafkaException cause = entry.batch.pieces().firstFailure(entry.outcome());
        if (cause == null) {
            return;
        }
        if (entry.isNumbered()) {
            requests.doubtEpoch();
        }
        if (!(cause instanceof TransactionAbortedException)) {
            boolean first = state.failure() == null;
            state.fail(cause);
            if (first) {
                sender.reviewSoon();
            }
        }
    }

    private CompletableFuture<Void> announcePartitions() {
        announcementDue = false;
        if (state.failure() != null) {
            return CompletableFuture.allOf();
        }
        Set<TopicPartition> partitions = Set.copyOf(unannounced);
        return requests.addPartitions(partitions, this::requireWanted).thenRun(() -> {
            unannounced.removeAll(partitions);
            sender.reviewSoon();
        });
    }

    CompletableFuture<Void> sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        return enqueue(() -> requests.addOffsets(offsets, group, this::requireWanted), false);
    }

    /** Ends the retries of a step that an abort is waiting behind. */
    private void requireWanted() {
        KafkaException cause = state.failure();
        if (cause != null) {
            throw new KafkaException("The transaction has failed: " + cause.getMessage(), cause);
        }
    }

    CompletableFuture<Void> commit() {
        return end(true);
    }

    CompletableFuture<Void> abort() {
        return end(false);
    }

    /** No batch may be on its way when the markers are written: it would begin a transaction that nobody ends. */
    private CompletableFuture<Void> end(boolean commit) {
        takingBatches = false;
        if (state.failure() != null) {
            sender.reviewSoon();
        }
        CompletableFuture<?> flushed = sender.flush();
        CompletableFuture<Void> ended = enqueue(() -> flushed.thenCompose(ignored -> sendEnd(commit)), !commit);
        // The outcome does not wait for this, but the first request of the next transaction does.
        enqueue(requests::replaceDoubtedEpoch, true);
        return ended;
    }

    private CompletableFuture<Void> sendEnd(boolean commit) {
        if (commit) {
            state.requireNoFailure("commit");
        }
        written.clear();
        unannounced.clear();
        return requests.end(commit).whenComplete((ignored, failure) -> {
            if (failure != null && Errors.from(failure) instanceof InvalidTxnStateException refusal) {
                state.failForGood(refusal);
            }
        });
    }

    /** The producer cannot go on after a {@code vital} step has failed. */
    private CompletableFuture<Void> enqueue(Supplier<CompletableFuture<Void>> step, boolean vital) {
        CompletableFuture<Void> done = lastStep.thenCompose(ignored -> step.get())
                .whenComplete((ignored, failure) -> {
                    if (failure != null) {
                        onStepFailed(Errors.from(failure), vital);
                    }
                });
        lastStep = done.handle((ignored, failure) -> true);
        return done;
    }

    private void onStepFailed(KafkaException cause, boolean vital) {
        if (vital) {
            state.failForGood(cause);
        } else {
            state.fail(cause);
        }
        sender.reviewSoon();
    }
}
