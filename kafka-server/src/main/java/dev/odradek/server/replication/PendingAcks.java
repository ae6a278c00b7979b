package dev.odradek.server.replication;

import dev.odradek.network.Alarm;
import dev.odradek.protocol.ErrorCode;
import dev.odradek.protocol.RefusedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** The requests to one partition that wait for a watermark to reach them. Guarded by its leadership. */
final class PendingAcks {
    /** @param baseOffset what the future completes with once the watermark reaches {@code nextOffset} */
    record Ack(long baseOffset, long nextOffset, long deadlineMs, CompletableFuture<Long> future) {
        void succeed() {
            future.complete(baseOffset);
        }

        void fail(ErrorCode error) {
            future.completeExceptionally(new RefusedException(error));
        }
    }

    private static final Comparator<Ack> BY_OFFSET = Comparator.comparingLong(Ack::nextOffset);

    /** Not a plain queue, because a duplicate waits for an offset below those before it. */
    private final PriorityQueue<Ack> waiting = new PriorityQueue<>(1, BY_OFFSET);

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void add(Ack ack) {
        waiting.add(ack);
    }

    List<Ack> takeReplicated(long watermark) {
        List<Ack> taken = new ArrayList<>();
        while (!waiting.isEmpty() && waiting.element().nextOffset() <= watermark) {
            taken.add(waiting.remove());
        }
        return taken;
    }

    List<Ack> take(Predicate<Ack> condition) {
        List<Ack> taken = waiting.stream().filter(condition).toList();
        waiting.removeIf(condition);
        return taken;
    }

    long earliestDeadlineMs() {
        return waiting.stream().mapToLong(Ack::deadlineMs).min().orElse(Alarm.NEVER);
    }

    void failAll(ErrorCode error) {
        take(ack -> true).forEach(ack -> ack.fail(error));
    }
}
