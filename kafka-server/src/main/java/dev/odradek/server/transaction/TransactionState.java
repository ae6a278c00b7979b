package dev.odradek.server.transaction;

import dev.odradek.common.TopicPartition;
import dev.odradek.protocol.ErrorCode;
import java.util.HashSet;
import java.util.Set;

/** All that the log holds on one transactional id. The two dates are for display and for the next coordinator. */
record TransactionState(
        Producer producer,
        int timeoutMs,
        Phase phase,
        Set<TopicPartition> partitions,
        long startDateMs,
        long updateDateMs) {

    private static final long NO_DATE = -1;

    static final TransactionState UNKNOWN =
            new TransactionState(Producer.NONE, 0, Phase.DEAD, Set.of(), NO_DATE, NO_DATE);

    static TransactionState granted(Producer producer, int timeoutMs, long dateMs) {
        return new TransactionState(producer, timeoutMs, Phase.EMPTY, Set.of(), NO_DATE, dateMs);
    }

    boolean isOpenOn(Set<TopicPartition> wanted) {
        return phase == Phase.ONGOING && partitions.containsAll(wanted);
    }

    TransactionState adding(Set<TopicPartition> added, long dateMs) {
        Set<TopicPartition> all = new HashSet<>(partitions);
        all.addAll(added);
        long start = phase == Phase.ONGOING ? startDateMs : dateMs;
        return new TransactionState(producer, timeoutMs, Phase.ONGOING, all, start, dateMs);
    }

    TransactionState prepared(boolean commit, long dateMs) {
        Phase next = commit ? Phase.PREPARE_COMMIT : Phase.PREPARE_ABORT;
        return new TransactionState(producer, timeoutMs, next, partitions, startDateMs, dateMs);
    }

    /** Aborts in a higher epoch, so that the markers shut the producer out of each partition. */
    TransactionState fenced(int nextTimeoutMs, long dateMs) {
        return new TransactionState(
                producer.bumped(), nextTimeoutMs, Phase.PREPARE_ABORT, partitions, startDateMs, dateMs);
    }

    TransactionState completed(long dateMs) {
        Phase next = phase.isCommit() ? Phase.COMPLETE_COMMIT : Phase.COMPLETE_ABORT;
        return new TransactionState(producer, timeoutMs, next, Set.of(), startDateMs, dateMs);
    }

    /** Why {@code sender} may not act for this id, or NONE. */
    ErrorCode refusalOf(Producer sender) {
        if (phase == Phase.DEAD || sender.id() != producer.id()) {
            return ErrorCode.INVALID_PRODUCER_ID_MAPPING;
        }
        return sender.epoch() == producer.epoch() ? ErrorCode.NONE : ErrorCode.PRODUCER_FENCED;
    }
}
