package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Drives one {@link Transaction} by hand, and gives each event's effects as lines. */
final class TransactionScene {
    static final int TIMEOUT_MS = 60_000;
    static final long ID_EXPIRATION_MS = 1_000_000;
    static final long FIRST_DATE_MS = 1_700_000_000_000L;

    final Transaction transaction = new Transaction(ID_EXPIRATION_MS);
    long dateMs = FIRST_DATE_MS;
    private long nowMs;

    static Set<TopicPartition> partitions(int... indexes) {
        return Arrays.stream(indexes)
                .mapToObj(index -> new TopicPartition("t", index))
                .collect(Collectors.toSet());
    }

    List<String> restore(Producer producer, Phase phase, int... indexes) {
        var stored =
                new TransactionState(producer, TIMEOUT_MS, phase, partitions(indexes), FIRST_DATE_MS, FIRST_DATE_MS);
        return lines(transaction.restore(stored, moment()));
    }

    List<String> init(Producer sender) {
        return run(new Command.Init(sender, TIMEOUT_MS, -1));
    }

    List<String> init(Producer sender, long unusedProducerId) {
        return run(new Command.Init(sender, TIMEOUT_MS, unusedProducerId));
    }

    List<String> add(Producer sender, int... indexes) {
        return run(new Command.Add(sender, partitions(indexes)));
    }

    List<String> end(Producer sender, boolean commit) {
        return run(new Command.End(sender, commit));
    }

    ErrorCode verify(Producer sender, int index) {
        return transaction.verify(sender, new TopicPartition("t", index));
    }

    List<String> stored() {
        return stored(ErrorCode.NONE);
    }

    List<String> stored(ErrorCode error) {
        return lines(transaction.onStored(error, moment()));
    }

    List<String> marked(int... indexes) {
        return lines(transaction.onMarked(partitions(indexes), moment()));
    }

    /** Lets the time pass, with the timer ringing only when it was asked to. */
    List<String> pass(long spanMs) {
        long endMs = nowMs + spanMs;
        List<String> lines = new ArrayList<>();
        while (transaction.nextDeadlineMs() <= endMs) {
            nowMs = Math.max(nowMs, transaction.nextDeadlineMs());
            lines.addAll(lines(transaction.onTimer(moment())));
        }
        nowMs = endMs;
        return lines;
    }

    private Moment moment() {
        return new Moment(nowMs, dateMs);
    }

    private List<String> run(Command command) {
        return lines(transaction.onCommand(command, reply -> {}, moment()));
    }

    private static List<String> lines(List<Effect> effects) {
        return effects.stream().map(TransactionScene::line).toList();
    }

    private static String line(Effect effect) {
        if (effect instanceof Effect.Answer answer) {
            Reply reply = answer.reply();
            return reply.error() == ErrorCode.NONE
                    ? "ok " + text(reply.producer())
                    : reply.error().name();
        }
        if (effect instanceof Effect.Store store) {
            return store.states().stream()
                    .map(state -> state.phase().title + " " + text(state.producer()) + text(state.partitions()))
                    .collect(Collectors.joining(", ", store.awaited() ? "store " : "store unawaited ", ""));
        }
        if (effect instanceof Effect.Mark mark) {
            return (mark.commit() ? "mark commit " : "mark abort ") + text(mark.producer()) + text(mark.partitions());
        }
        return "note";
    }

    private static String text(Producer producer) {
        return producer.id() + "/" + producer.epoch();
    }

    private static String text(Set<TopicPartition> partitions) {
        return partitions.stream().map(partition -> " " + partition).sorted().collect(Collectors.joining());
    }
}
