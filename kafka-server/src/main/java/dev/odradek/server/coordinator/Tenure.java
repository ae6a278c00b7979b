package dev.odradek.server.coordinator;

import dev.odradek.common.TopicPartition;
import dev.odradek.common.header.Header;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import dev.odradek.record.BatchBuilder;
import dev.odradek.record.Compression;
import dev.odradek.server.replication.LedPartition;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One unbroken spell of leading a partition, and a shard's only way to the log and the clock. It is used, and calls
 * back, in the runtime's decider. Once it has ended nothing calls back.
 */
public final class Tenure {
    /** A time that never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(Tenure.class);

    /** The topic's own limit applies only to a finished batch, and keys can make that far larger than its request. */
    private static final int MAX_BATCH_BYTES = 64 << 20;

    private record Write(CompletableFuture<ErrorCode> outcome, Consumer<ErrorCode> then) {}

    private final Scheduler thread;
    private final long writeTimeoutMs;
    private final StateBudget.Share heap;
    private final Queue<Write> writes = new ArrayDeque<>();
    private final Alarms alarms;
    private final Set<CompletableFuture<?>> unanswered = new LinkedHashSet<>();
    private LedPartition partition;
    private volatile boolean ended;

    Tenure(LedPartition partition, Scheduler thread, long writeTimeoutMs, StateBudget.Share heap) {
        this.heap = heap;
        this.partition = partition;
        this.thread = thread;
        this.alarms = new Alarms(thread);
        this.writeTimeoutMs = writeTimeoutMs;
    }

    public TopicPartition partitionId() {
        return partition.id();
    }

    /** Where the shard accounts for what it keeps. */
    public StateBudget.Share heap() {
        return heap;
    }

    /** It may rise during the tenure. */
    public int leaderEpoch() {
        return partition.leaderEpoch();
    }

    /** For deadlines: it never steps, and has nothing to do with the date. */
    public long nowMs() {
        return thread.nowMs();
    }

    public long dateMs() {
        return thread.dateMs();
    }

    /**
     * Appends the records as one batch, and later passes NONE to {@code then} once they are replicated, or else the
     * reason in a coordinator's terms. Outcomes arrive in the order of the appends. A failed write may be in the log.
     */
    public void append(List<StateRecord> records, Consumer<ErrorCode> then) {
        report(write(records, null), then);
    }

    /** As {@link #append}, in the producer's transaction. The outcome is INVALID_TXN_STATE if that has ended. */
    public void appendInTransaction(VerifiedProducer producer, List<StateRecord> records, Consumer<ErrorCode> then) {
        report(write(records, producer), then);
    }

    /** Runs {@code action} when the outcomes of all appends so far have been passed on. */
    void afterWrites(Runnable action) {
        writes.add(new Write(CompletableFuture.completedFuture(ErrorCode.NONE), none -> action.run()));
        reportWrites();
    }

    public long endOffset() {
        return partition.endOffset();
    }

    /** Passes on the result of work that other threads do, and that does not fail. */
    public <T> void after(CompletableFuture<T> work, Consumer<T> then) {
        work.thenAccept(result -> thread.postBrief(() -> {
            if (!ended) {
                then.accept(result);
            }
        }));
    }

    /** Replaces the alarm of this name. One for {@link #NEVER} does not ring. */
    public void setAlarm(Object name, long atMs, Runnable action) {
        alarms.set(name, atMs, action);
    }

    /** For a name that is gone for good, whose alarm would otherwise take memory until its former time. */
    public void dropAlarm(Object name) {
        alarms.drop(name);
    }

    /** Nobody else has written to the log between the two epochs, so what was built from it still holds. */
    void continueAs(LedPartition successor) {
        partition = successor;
    }

    /** Fails the answer if the tenure ends before it is given. */
    @SuppressWarnings("CollectionUndefinedEquality") // A future is equal only to itself.
    void watch(CompletableFuture<?> answer) {
        unanswered.add(answer);
        answer.whenComplete((result, failure) -> unanswered.remove(answer));
    }

    /** Safe on any thread. */
    boolean hasEnded() {
        return ended;
    }

    void end() {
        ended = true;
        heap.close();
        writes.clear();
        alarms.dropAll();
        List.copyOf(unanswered)
                .forEach(answer -> answer.completeExceptionally(new RefusedException(ErrorCode.NOT_COORDINATOR)));
    }

    private CompletableFuture<Long> write(List<StateRecord> records, @Nullable VerifiedProducer producer) {
        ByteBuf buffer = ByteBufAllocator.DEFAULT.buffer();
        try {
            BatchBuilder batch = new BatchBuilder(buffer, Compression.NONE);
            long timestamp = dateMs();
            for (StateRecord record : records) {
                Header[] headers = record.headers().toArray(BatchBuilder.NO_HEADERS);
                if (!batch.tryAppend(timestamp, record.keyBytes(), record.valueBytes(), headers, MAX_BATCH_BYTES)) {
                    throw new RefusedException(ErrorCode.MESSAGE_TOO_LARGE);
                }
            }
            if (producer == null) {
                batch.close();
                return partition.append(buffer, writeTimeoutMs);
            }
            batch.closeTransactional(producer.id(), producer.epoch(), 0);
            return partition.appendTransactional(buffer, producer.endOffsetBeforeCheck(), writeTimeoutMs);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        } finally {
            buffer.release();
        }
    }

    private void report(CompletableFuture<Long> write, Consumer<ErrorCode> then) {
        CompletableFuture<ErrorCode> outcome = write.handle((offset, failure) -> errorFor(failure));
        writes.add(new Write(outcome, then));
        outcome.thenRun(() -> thread.postBrief(this::reportWrites));
    }

    private void reportWrites() {
        while (!writes.isEmpty() && writes.element().outcome().isDone()) {
            Write write = writes.remove();
            write.then().accept(write.outcome().join());
        }
    }

    /** A client of a coordinator knows nothing of the partition behind it, so errors about that are translated. */
    private static ErrorCode errorFor(@Nullable Throwable failure) {
        if (failure == null) {
            return ErrorCode.NONE;
        }
        RefusedException refusal = RefusedException.in(failure);
        if (refusal == null) {
            LOG.error("A coordinator could not write to its log", failure);
            return ErrorCode.NOT_COORDINATOR;
        }
        return switch (refusal.error()) {
            case UNKNOWN_TOPIC_OR_PARTITION, NOT_ENOUGH_REPLICAS, NOT_ENOUGH_REPLICAS_AFTER_APPEND ->
                ErrorCode.COORDINATOR_NOT_AVAILABLE;
            case NOT_LEADER_OR_FOLLOWER, FENCED_LEADER_EPOCH, KAFKA_STORAGE_ERROR -> ErrorCode.NOT_COORDINATOR;
            case RECORD_LIST_TOO_LARGE -> ErrorCode.MESSAGE_TOO_LARGE;
            default -> refusal.error();
        };
    }
}
