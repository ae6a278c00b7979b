package dev.odradek.clients.producer;

import dev.odradek.common.KafkaException;
import dev.odradek.common.errors.ClusterAuthorizationException;
import dev.odradek.common.errors.InvalidProducerEpochException;
import dev.odradek.common.errors.ProducerFencedException;
import dev.odradek.common.errors.TransactionAbortedException;
import dev.odradek.common.errors.TransactionalIdAuthorizationException;
import dev.odradek.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/**
 * Which transactional calls the application may make, and what has gone wrong. An abortable failure lasts until the
 * transaction is aborted, and a fatal one for good. Thread-safe.
 */
final class TransactionState {
    enum Phase {
        NEW("initTransactions has not been called"),
        INITIALIZING("initTransactions has not returned. If it timed out, call it again"),
        READY("transactions are initialized, and none has been begun"),
        OPEN("a transaction is open"),
        COMMITTING("commitTransaction has not returned. If it timed out, it may still succeed: call it again"),
        ABORTING("abortTransaction has not returned. If it timed out, call it again");

        private final String meaning;

        Phase(String meaning) {
            this.meaning = meaning;
        }
    }

    private volatile Phase phase = Phase.NEW;
    private volatile @Nullable KafkaException failure;
    private boolean fatal;

    /** Why the records of the current transaction are no longer sent. */
    @Nullable
    KafkaException failure() {
        return failure;
    }

    synchronized boolean canAbort() {
        return phase == Phase.OPEN && !fatal;
    }

    synchronized boolean isEnding() {
        return phase == Phase.COMMITTING || phase == Phase.ABORTING;
    }

    /** On the path of every record, so it takes no lock unless it throws. */
    void requireOpen(String action) {
        if (phase != Phase.OPEN || failure != null) {
            require(Phase.OPEN, action);
        }
    }

    synchronized void begin() {
        require(Phase.READY, "begin a transaction");
        phase = Phase.OPEN;
    }

    /** This and the next two return false for a call that takes up one which has timed out. */
    synchronized boolean startInitializing() {
        return start(Phase.NEW, Phase.INITIALIZING, "initialize transactions");
    }

    synchronized boolean startCommitting() {
        return start(Phase.OPEN, Phase.COMMITTING, "commit");
    }

    synchronized boolean startAborting() {
        if (phase == Phase.ABORTING) {
            return false;
        }
        if (failure == null || fatal) {
            require(Phase.OPEN, "abort");
            failure = new TransactionAbortedException("The transaction was aborted");
        }
        phase = Phase.ABORTING;
        return true;
    }

    private boolean start(Phase from, Phase to, String action) {
        if (phase == to) {
            return false;
        }
        require(from, action);
        phase = to;
        return true;
    }

    /** The application has learnt that what it started has succeeded. */
    synchronized void onSucceeded() {
        phase = Phase.READY;
        if (!fatal) {
            failure = null;
        }
    }

    /** The application has learnt that what it started has failed. */
    synchronized void onFailed() {
        phase = Phase.OPEN;
    }

    /** A record never reached a batch. One that raced with the commit was no part of the transaction. */
    synchronized void onRecordRefused(KafkaException cause) {
        if (phase == Phase.OPEN) {
            fail(cause);
        }
    }

    synchronized void fail(KafkaException cause) {
        if (cause instanceof ProducerFencedException
                || cause instanceof TransactionalIdAuthorizationException
                || cause instanceof ClusterAuthorizationException
                || cause instanceof UnsupportedVersionException) {
            failForGood(cause);
        } else if (failure == null && (phase == Phase.OPEN || phase == Phase.COMMITTING)) {
            failure = cause;
        }
    }

    synchronized void failForGood(KafkaException cause) {
        if (!fatal) {
            fatal = true;
            failure = cause;
        }
    }

    synchronized void requireNoFailure(String action) {
        KafkaException cause = failure;
        if (cause instanceof ProducerFencedException || cause instanceof InvalidProducerEpochException) {
            throw cause;
        }
        if (cause != null) {
            String remedy = fatal ? "close the producer" : "abort the transaction";
            throw new KafkaException(
                    "Cannot " + action + " after a failure, so " + remedy + ": " + cause.getMessage(), cause);
        }
    }

    private synchronized void require(Phase needed, String action) {
        if (phase != Phase.ABORTING || fatal) {
            requireNoFailure(action);
        }
        if (phase != needed) {
            throw new IllegalStateException("Cannot " + action + ": " + phase.meaning);
        }
    }
}
