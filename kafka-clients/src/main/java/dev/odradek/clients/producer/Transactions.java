package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.consumer.ConsumerGroupMetadata;
import dev.odradek.clients.consumer.OffsetAndMetadata;
import dev.odradek.clients.internal.ClientLoop;
import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.clients.internal.ClusterLinks;
import dev.odradek.clients.internal.Deadline;
import dev.odradek.clients.internal.Errors;
import dev.odradek.common.KafkaException;
import dev.odradek.common.TopicPartition;
import dev.odradek.common.errors.InterruptException;
import dev.odradek.common.errors.RetriableException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The transactional calls, as the application's threads make them. Each waits for {@code max.block.ms} at most. Its
 * work goes on after that, and the same call made again waits for the same work.
 */
final class Transactions {
    private final TransactionState state = new TransactionState();
    private final ClientLoop loop;
    private final TransactionSteps steps;
    private final Sender sender;
    private final long maxBlockMs;
    private final int requestTimeoutMs;

    /** The work of the latest initialization, commit or abort, until the application has learnt how it ended. */
    private @Nullable CompletableFuture<Void> pending;

    Transactions(ClientSettings settings, DeliveryRules rules, ClusterLinks links, Sender sender) {
        this.loop = links.loop();
        this.steps = new TransactionSteps(state, new TransactionRequests(settings, rules, links), loop, sender);
        this.sender = sender;
        this.maxBlockMs = settings.get(ProducerKeys.MAX_BLOCK_MS);
        this.requestTimeoutMs = links.requestTimeoutMs();
        sender.sendWithin(steps);
    }

    void initialize() {
        run("initializing transactions", state::startInitializing, steps::initialize);
    }

    synchronized void begin() {
        state.begin();
        loop.execute(steps::begin);
    }

    void requireOpen() {
        state.requireOpen("send");
    }

    void onRecordRefused(KafkaException cause) {
        state.onRecordRefused(cause);
        sender.reviewSoon();
    }

    void sendOffsets(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata group) {
        String doing = "sending offsets to the transaction";
        refuseInCallback(doing);
        Map<TopicPartition, OffsetAndMetadata> copy = Map.copyOf(offsets);
        CompletableFuture<Void> work;
        synchronized (this) {
            state.requireOpen("send offsets");
            if (copy.isEmpty()) {
                return;
            }
            work = onLoop(() -> steps.sendOffsets(copy, group));
        }
        KafkaException failure = await(work, doing);
        if (failure != null) {
            throw failure;
        }
    }

    void commit() {
        run("committing the transaction", state::startCommitting, steps::commit);
    }

    void abort() {
        run("aborting the transaction", state::startAborting, steps::abort);
    }

    /** Spares readers the wait for the transaction's timeout, which is what ends it if this fails. */
    void abortBeforeClosing(Deadline deadline) {
        CompletableFuture<Void> work;
        synchronized (this) {
            if (state.canAbort() && state.startAborting()) {
                pending = onLoop(steps::abort);
            }
            work = state.isEnding() ? pending : null;
        }
        if (work != null) {
            loop.awaitQuietly(work, Deadline.after(Math.min(deadline.remainingMs(), requestTimeoutMs)));
        }
    }

    private void run(String doing, BooleanSupplier start, Supplier<CompletableFuture<Void>> step) {
        refuseInCallback(doing);
        CompletableFuture<Void> work;
        synchronized (this) {
            if (start.getAsBoolean()) {
                pending = onLoop(step);
            }
            work = requireNonNull(pending);
        }
        KafkaException failure = await(work, doing);
        synchronized (this) {
            if (work == pending) {
                pending = null;
                if (failure == null) {
                    state.onSucceeded();
                } else {
                    state.onFailed();
                }
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void refuseInCallback(String doing) {
        if (loop.isCurrentThread()) {
            throw new KafkaException("A callback cannot wait while the producer is " + doing);
        }
    }

    private CompletableFuture<Void> onLoop(Supplier<CompletableFuture<Void>> step) {
        CompletableFuture<CompletableFuture<Void>> started = new CompletableFuture<>();
        if (!loop.execute(() -> started.complete(step.get()))) {
            started.completeExceptionally(new KafkaException("The producer is closed"));
        }
        return started.thenCompose(Function.identity());
    }

    /** Returns how the work failed, and throws if it has not ended. Only the latter is worth another call. */
    private @Nullable KafkaException await(CompletableFuture<Void> work, String doing) {
        try {
            work.get(maxBlockMs, TimeUnit.MILLISECONDS);
            return null;
        } catch (ExecutionException e) {
            KafkaException cause = Errors.from(e);
            return cause instanceof RetriableException ? new KafkaException(cause.getMessage(), cause) : cause;
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (java.util.concurrent.TimeoutException e) {
            throw Errors.timeout(maxBlockMs, doing, loop.latestFailure());
        }
    }
}
