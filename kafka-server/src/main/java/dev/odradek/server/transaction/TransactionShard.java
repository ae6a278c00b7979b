package dev.odradek.server.transaction;

import static dev.odradek.server.support.LogText.oneLine;

import dev.odradek.common.header.Header;
import dev.odradek.protocol.message.ListTransactionsResponse;
import dev.odradek.server.coordinator.Shard;
import dev.odradek.server.coordinator.StateRecord;
import dev.odradek.server.coordinator.Tenure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The ids of one partition of {@code __transaction_state}: gives them their events and carries out their effects. */
final class TransactionShard implements Shard {
    private static final Logger LOG = LoggerFactory.getLogger(TransactionShard.class);

    private interface Event {
        List<Effect> applyTo(Transaction transaction, Moment at);
    }

    private final long idExpirationMs;
    private final MarkerSender markers;
    private final Tenure tenure;
    private final Map<String, Transaction> transactions = new HashMap<>();
    private final Map<String, TransactionState> replayed = new HashMap<>();

    TransactionShard(long idExpirationMs, MarkerSender markers, Tenure tenure) {
        this.idExpirationMs = idExpirationMs;
        this.markers = markers;
        this.tenure = tenure;
    }

    @Override
    public void replay(byte[] key, byte @Nullable [] value, List<Header> headers) {
        String id = TransactionRecords.readKey(key);
        TransactionState state = TransactionRecords.readValue(value);
        replayed.compute(id, (same, earlier) -> state.phase() == Phase.DEAD ? null : state);
    }

    @Override
    public void onLoaded() {
        replayed.forEach((id, stored) -> handle(id, (transaction, at) -> transaction.restore(stored, at)));
        replayed.clear();
    }

    void run(String id, Command command, Consumer<Reply> waiter) {
        if (command instanceof Command.Init && !transactions.containsKey(id)) {
            tenure.heap().requireRoomToAdd(weightOf(id));
        }
        handle(id, (transaction, at) -> transaction.onCommand(command, waiter, at));
    }

    /** For reading. An unknown id behaves as a blank one. */
    Transaction find(String id) {
        return Objects.requireNonNullElseGet(transactions.get(id), () -> new Transaction(idExpirationMs));
    }

    List<ListTransactionsResponse.Transaction> list(Predicate<TransactionState> filter) {
        List<ListTransactionsResponse.Transaction> listed = new ArrayList<>();
        transactions.forEach((id, transaction) -> {
            TransactionState state = transaction.state();
            if (state.phase() != Phase.DEAD && filter.test(state)) {
                listed.add(new ListTransactionsResponse.Transaction()
                        .transactionalId(id)
                        .producerId(state.producer().id())
                        .transactionState(state.phase().title));
            }
        });
        return listed;
    }

    private void handle(String id, Event event) {
        Transaction transaction = transactions.computeIfAbsent(id, unknown -> {
            tenure.heap().add(weightOf(id));
            return new Transaction(idExpirationMs);
        });
        List<Effect> effects = event.applyTo(transaction, new Moment(tenure.nowMs(), tenure.dateMs()));
        effects.forEach(effect -> carryOut(id, effect));
        tenure.setAlarm(id, transaction.nextDeadlineMs(), () -> handle(id, Transaction::onTimer));
        if (transaction.isBlank() && transactions.remove(id) != null) {
            tenure.dropAlarm(id);
            tenure.heap().add(-weightOf(id));
        }
    }

    /** The text may be kept twice: by the map, and by the alarm. */
    private static long weightOf(String id) {
        return 600 + 2L * id.length();
    }

    private void carryOut(String id, Effect effect) {
        if (effect instanceof Effect.Answer answer) {
            answer.waiter().accept(answer.reply());
        } else if (effect instanceof Effect.Store store) {
            List<StateRecord> records = store.states().stream()
                    .map(state -> TransactionRecords.of(id, state))
                    .toList();
            tenure.append(records, error -> {
                if (store.awaited()) {
                    handle(id, (transaction, at) -> transaction.onStored(error, at));
                }
            });
        } else if (effect instanceof Effect.Mark mark) {
            tenure.after(
                    markers.send(mark, tenure.partitionId(), tenure.leaderEpoch()),
                    settled -> handle(id, (transaction, at) -> transaction.onMarked(settled, at)));
        } else if (effect instanceof Effect.Note note) {
            LOG.info("Transaction {} {}", oneLine(id), note.text());
        }
    }
}
