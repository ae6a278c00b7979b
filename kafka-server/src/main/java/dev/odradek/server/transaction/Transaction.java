package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.server.coordinator.Tenure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one transactional id. Each event returns its effects; it does no I/O and reads no clock.
 *
 * <p>A change takes effect once it is replicated, and one is under way at a time. The exception is a completion: a
 * coordinator that misses it only writes the same markers again, and any later change replicates it too. A command
 * that comes too early is held, which spares its producer the back-off that follows CONCURRENT_TRANSACTIONS.
 */
final class Transaction {
    static final long MAX_HOLD_MS = 1000;

    private static final long NEVER = Tenure.NEVER;
    private static final long FIRST_RETRY_MS = 10;
    private static final long MAX_RETRY_MS = 320;
    private static final int FAILURES_WORTH_A_NOTE = 100;

    private record Call(Command command, Consumer<Reply> waiter, long deadlineMs) {}

    /** @param predecessor see {@link Transaction#predecessor} */
    private record Change(
            TransactionState next,
            Producer predecessor,
            @Nullable Call cause) {}

    private final long idExpirationMs;
    private List<Effect> effects = new ArrayList<>();
    private List<Call> held = new ArrayList<>();
    private TransactionState state = TransactionState.UNKNOWN;
    private @Nullable Change change;
    private @Nullable TransactionState unwrittenCompletion;
    private Set<TopicPartition> unmarked = Set.of();

    /** Who asked for the present epoch as the holder of the one before, and may ask again if the answer is lost. */
    private Producer predecessor = Producer.NONE;

    /** When the open transaction times out, or the idle id expires. */
    private long expiryMs = NEVER;

    private long retryAtMs = NEVER;
    private int failures;

    Transaction(long idExpirationMs) {
        this.idExpirationMs = idExpirationMs;
    }

    TransactionState state() {
        return state;
    }

    /** Those of an open transaction, or those that an ending one has yet to mark. */
    Set<TopicPartition> unfinishedPartitions() {
        return state.phase().isPrepared() ? unmarked : state.partitions();
    }

    /** There is nothing to remember. */
    boolean isBlank() {
        return state.phase() == Phase.DEAD && change == null;
    }

    /** When {@link #onTimer} is due. */
    long nextDeadlineMs() {
        long own = isBusy() || retryAtMs != NEVER ? retryAtMs : expiryMs;
        return held.isEmpty() ? own : Math.min(own, held.get(0).deadlineMs());
    }

    /** NONE if {@code sender} may write to the partition, because a marker is sure to follow. */
    ErrorCode verify(Producer sender, TopicPartition partition) {
        ErrorCode refusal = state.refusalOf(sender);
        if (refusal != ErrorCode.NONE) {
            return refusal;
        }
        boolean staysOpen = change == null || change.next().phase() == Phase.ONGOING;
        if (staysOpen && state.isOpenOn(Set.of(partition))) {
            return ErrorCode.NONE;
        }
        return isBusy() ? ErrorCode.CONCURRENT_TRANSACTIONS : ErrorCode.INVALID_TXN_STATE;
    }

    /** Goes on from where the last coordinator stopped. */
    List<Effect> restore(TransactionState stored, Moment at) {
        enter(stored, at);
        return takeEffects();
    }

    List<Effect> onCommand(Command command, Consumer<Reply> waiter, Moment at) {
        run(new Call(command, waiter, at.nowMs() + MAX_HOLD_MS), at);
        return takeEffects();
    }

    List<Effect> onStored(ErrorCode error, Moment at) {
        Change stored = Objects.requireNonNull(change);
        change = null;
        if (error == ErrorCode.NONE) {
            predecessor = stored.predecessor();
            answer(stored.cause(), new Reply(error, stored.next().producer()));
            enter(stored.next(), at);
        } else if (error == ErrorCode.MESSAGE_TOO_LARGE) {
            answer(stored.cause(), Reply.refusal(ErrorCode.UNKNOWN_SERVER_ERROR));
            effects.add(new Effect.Note("has more partitions than fit max.message.bytes of __transaction_state"));
            retryAtMs = at.nowMs() + state.timeoutMs();
            return takeEffects();
        } else {
            // The record may be in the log, where the next coordinator would find it. So there is no way back.
            boolean moved = error == ErrorCode.NOT_COORDINATOR;
            answer(stored.cause(), Reply.refusal(moved ? error : ErrorCode.COORDINATOR_NOT_AVAILABLE));
            change = new Change(stored.next(), stored.predecessor(), null);
            retryLater("cannot be written to __transaction_state: " + error, at);
        }
        runHeld(at);
        return takeEffects();
    }

    List<Effect> onMarked(Set<TopicPartition> settled, Moment at) {
        unmarked = new HashSet<>(unmarked);
        unmarked.removeAll(settled);
        if (unmarked.isEmpty()) {
            unwrittenCompletion = state.completed(at.dateMs());
            enter(unwrittenCompletion, at);
            runHeld(at);
        } else {
            retryLater("cannot end until these partitions take its marker: " + unmarked, at);
        }
        return takeEffects();
    }

    List<Effect> onTimer(Moment at) {
        while (!held.isEmpty() && held.get(0).deadlineMs() <= at.nowMs()) {
            answer(held.remove(0), Reply.refusal(ErrorCode.CONCURRENT_TRANSACTIONS));
        }
        if (retryAtMs <= at.nowMs()) {
            retryAtMs = NEVER;
            if (change != null) {
                store(change);
            } else if (state.phase().isPrepared()) {
                mark();
            }
        }
        if (!isBusy() && retryAtMs == NEVER && expiryMs <= at.nowMs()) {
            expire(at);
        }
        return takeEffects();
    }

    private boolean isBusy() {
        return change != null || state.phase().isPrepared();
    }

    private void run(Call call, Moment at) {
        if (change != null) {
            held.add(call);
        } else if (call.command() instanceof Command.Init init) {
            init(call, init, at);
        } else if (call.command() instanceof Command.Add add) {
            add(call, add, at);
        } else if (call.command() instanceof Command.End end) {
            end(call, end, at);
        }
    }

    private void runHeld(Moment at) {
        List<Call> calls = held;
        held = new ArrayList<>();
        calls.forEach(call -> run(call, at));
    }

    private void init(Call call, Command.Init init, Moment at) {
        Producer sender = init.sender();
        Producer holder = state.producer();
        boolean known = state.phase() != Phase.DEAD;
        boolean starts = sender.equals(Producer.NONE);
        boolean repeats = !starts && sender.equals(predecessor);
        if (known && !starts && !repeats && !sender.equals(holder)) {
            answer(call, Reply.refusal(ErrorCode.PRODUCER_FENCED));
        } else if (state.phase().isPrepared()) {
            held.add(call);
        } else if (repeats && holder.epoch() <= Producer.MAX_GRANTED_EPOCH) {
            answer(call, new Reply(ErrorCode.NONE, holder));
        } else if (state.phase() == Phase.ONGOING) {
            held.add(call);
            store(new Change(state.fenced(init.timeoutMs(), at.dateMs()), sender, null));
        } else if (known && holder.epoch() < Producer.MAX_GRANTED_EPOCH) {
            store(new Change(TransactionState.granted(holder.bumped(), init.timeoutMs(), at.dateMs()), sender, call));
        } else if (init.unusedProducerId() < 0) {
            answer(call, Reply.NEEDS_PRODUCER_ID);
        } else {
            Producer fresh = new Producer(init.unusedProducerId(), 0);
            store(new Change(TransactionState.granted(fresh, init.timeoutMs(), at.dateMs()), sender, call));
        }
    }

    private void add(Call call, Command.Add add, Moment at) {
        ErrorCode refusal = state.refusalOf(add.sender());
        if (refusal != ErrorCode.NONE || state.isOpenOn(add.partitions())) {
            answer(call, new Reply(refusal, add.sender()));
        } else if (state.phase().isPrepared()) {
            held.add(call);
        } else {
            store(new Change(state.adding(add.partitions(), at.dateMs()), predecessor, call));
        }
    }

    private void end(Call call, Command.End end, Moment at) {
        ErrorCode refusal = state.refusalOf(end.sender());
        if (refusal != ErrorCode.NONE) {
            answer(call, Reply.refusal(refusal));
        } else if (state.phase() == Phase.ONGOING) {
            store(new Change(state.prepared(end.commit(), at.dateMs()), predecessor, call));
        } else {
            boolean repeats = state.phase() != Phase.EMPTY && state.phase().isCommit() == end.commit();
            answer(call, new Reply(repeats ? ErrorCode.NONE : ErrorCode.INVALID_TXN_STATE, end.sender()));
        }
    }

    private void expire(Moment at) {
        boolean open = state.phase() == Phase.ONGOING;
        if (open) {
            effects.add(new Effect.Note("is aborted after its transaction.timeout.ms of " + state.timeoutMs()));
        }
        TransactionState next = open ? state.fenced(state.timeoutMs(), at.dateMs()) : TransactionState.UNKNOWN;
        store(new Change(next, Producer.NONE, null));
    }

    private void enter(TransactionState next, Moment at) {
        if (next.phase() != Phase.ONGOING) {
            expiryMs = next.phase() == Phase.DEAD ? NEVER : at.endOf(next.updateDateMs(), idExpirationMs);
        } else if (state.phase() != Phase.ONGOING) {
            expiryMs = at.endOf(next.startDateMs(), next.timeoutMs());
        }
        state = next;
        failures = 0;
        if (next.phase().isPrepared()) {
            unmarked = next.partitions();
            mark();
        }
    }

    private void store(Change next) {
        change = next;
        retryAtMs = NEVER;
        List<TransactionState> states =
                unwrittenCompletion == null ? List.of(next.next()) : List.of(unwrittenCompletion, next.next());
        unwrittenCompletion = null;
        effects.add(new Effect.Store(states, true));
    }

    private void mark() {
        effects.add(new Effect.Mark(state.producer(), state.phase().isCommit(), unmarked));
    }

    private void retryLater(String trouble, Moment at) {
        retryAtMs = at.nowMs() + Math.min(MAX_RETRY_MS, FIRST_RETRY_MS << Math.min(failures, Short.SIZE));
        if (++failures == FAILURES_WORTH_A_NOTE) {
            effects.add(new Effect.Note(trouble));
        }
    }

    private void answer(@Nullable Call call, Reply reply) {
        if (call != null) {
            effects.add(new Effect.Answer(call.waiter(), reply));
        }
    }

    private List<Effect> takeEffects() {
        if (unwrittenCompletion != null) {
            effects.add(new Effect.Store(List.of(unwrittenCompletion), false));
            unwrittenCompletion = null;
        }
        List<Effect> taken = effects;
        effects = new ArrayList<>();
        return taken;
    }
}
