package dev.odradek.server.transaction;

import static dev.odradek.server.transaction.TransactionScene.ID_EXPIRATION_MS;
import static dev.odradek.server.transaction.TransactionScene.TIMEOUT_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.odradek.protocol.ErrorCode;
import org.junit.jupiter.api.Test;

class TransactionTest {
    private static final Producer HOLDER = new Producer(7, 3);
    private static final Producer NEWCOMER = Producer.NONE;

    private final TransactionScene scene = new TransactionScene();

    @Test
    void aNewIdGetsAnUnusedProducerIdOnceThatIsStored() {
        assertThat(scene.init(NEWCOMER)).containsExactly("UNKNOWN_PRODUCER_ID");
        assertThat(scene.transaction.isBlank()).isTrue();
        assertThat(scene.init(NEWCOMER, 7)).containsExactly("store Empty 7/0");
        assertThat(scene.stored()).containsExactly("ok 7/0");
    }

    @Test
    void aCommitIsAnsweredAndMarkedOnlyAfterItIsStored() {
        scene.restore(HOLDER, Phase.EMPTY);
        assertThat(scene.add(HOLDER, 0)).containsExactly("store Ongoing 7/3 t-0");
        assertThat(scene.add(HOLDER, 1)).isEmpty();
        assertThat(scene.stored()).containsExactly("ok 7/3", "store Ongoing 7/3 t-0 t-1");
        scene.stored();
        assertThat(scene.add(HOLDER, 1)).containsExactly("ok 7/3");

        assertThat(scene.end(HOLDER, true)).containsExactly("store PrepareCommit 7/3 t-0 t-1");
        assertThat(scene.stored()).containsExactly("ok 7/3", "mark commit 7/3 t-0 t-1");
        assertThat(scene.marked(0, 1)).containsExactly("store unawaited CompleteCommit 7/3");
    }

    @Test
    void theNextTransactionWaitsForTheMarkersAndSharesAWriteWithTheCompletion() {
        scene.restore(HOLDER, Phase.PREPARE_COMMIT, 0);
        assertThat(scene.add(HOLDER, 0)).isEmpty();
        assertThat(scene.marked(0)).containsExactly("store CompleteCommit 7/3, Ongoing 7/3 t-0");
        assertThat(scene.stored()).containsExactly("ok 7/3");
    }

    @Test
    void aCommandIsHeldForALimitedTimeAndThenHasNoEffect() {
        scene.restore(HOLDER, Phase.PREPARE_ABORT, 0);
        scene.add(HOLDER, 0);
        assertThat(scene.pass(Transaction.MAX_HOLD_MS - 1)).isEmpty();
        assertThat(scene.pass(1)).containsExactly("CONCURRENT_TRANSACTIONS");
        assertThat(scene.marked(0)).containsExactly("store unawaited CompleteAbort 7/3");
    }

    @Test
    void anEndMayBeRepeatedButNotReversed() {
        scene.restore(HOLDER, Phase.PREPARE_COMMIT, 0);
        assertThat(scene.end(HOLDER, true)).containsExactly("ok 7/3");
        assertThat(scene.end(HOLDER, false)).containsExactly("INVALID_TXN_STATE");
        scene.marked(0);
        assertThat(scene.end(HOLDER, true)).containsExactly("ok 7/3");
        assertThat(scene.end(HOLDER, false)).containsExactly("INVALID_TXN_STATE");
    }

    @Test
    void thereIsNothingToEndBeforeTheFirstTransaction() {
        assertThat(scene.end(HOLDER, false)).containsExactly("INVALID_PRODUCER_ID_MAPPING");
        scene.restore(HOLDER, Phase.EMPTY);
        assertThat(scene.end(HOLDER, false)).containsExactly("INVALID_TXN_STATE");
    }

    @Test
    void aNewCoordinatorMarksAgainUntilEveryPartitionIsSettled() {
        assertThat(scene.restore(HOLDER, Phase.PREPARE_COMMIT, 0, 1)).containsExactly("mark commit 7/3 t-0 t-1");
        assertThat(scene.marked(0)).isEmpty();
        assertThat(scene.pass(10L * TIMEOUT_MS)).containsExactly("mark commit 7/3 t-1");
        assertThat(scene.marked(1)).containsExactly("store unawaited CompleteCommit 7/3");
    }

    @Test
    void aNewcomerAbortsTheOpenTransactionAndFencesItsProducer() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.init(NEWCOMER)).containsExactly("store PrepareAbort 7/4 t-0");
        assertThat(scene.end(HOLDER, true)).isEmpty();
        assertThat(scene.stored()).containsExactly("mark abort 7/4 t-0", "PRODUCER_FENCED");
        assertThat(scene.marked(0)).containsExactly("store CompleteAbort 7/4, Empty 7/5");
        assertThat(scene.stored()).containsExactly("ok 7/5");

        assertThat(scene.add(HOLDER, 0)).containsExactly("PRODUCER_FENCED");
        assertThat(scene.init(HOLDER)).containsExactly("PRODUCER_FENCED");
    }

    @Test
    void aFencedProducerCannotAbortItsSuccessorsTransaction() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.init(new Producer(7, 2))).containsExactly("PRODUCER_FENCED");
        assertThat(scene.verify(HOLDER, 0)).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void theHolderMayRaiseItsEpochAndALateCopyOfThatChangesNothing() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.init(HOLDER)).containsExactly("store PrepareAbort 7/4 t-0");
        scene.stored();
        assertThat(scene.marked(0)).containsExactly("ok 7/4", "store unawaited CompleteAbort 7/4");
        scene.add(new Producer(7, 4), 1);
        scene.stored();
        assertThat(scene.init(HOLDER)).containsExactly("ok 7/4");
    }

    @Test
    void aRepeatedRaiseIsFencedOnceANewcomerHasCome() {
        scene.restore(HOLDER, Phase.EMPTY);
        scene.init(HOLDER);
        scene.stored();
        scene.init(NEWCOMER);
        assertThat(scene.stored()).containsExactly("ok 7/5");
        assertThat(scene.init(HOLDER)).containsExactly("PRODUCER_FENCED");
    }

    @Test
    void theLastEpochOnlyFencesAndThenTheProducerIdChanges() {
        Producer last = new Producer(7, 32_766);
        scene.restore(last, Phase.ONGOING, 0);
        assertThat(scene.init(last)).containsExactly("store PrepareAbort 7/32767 t-0");
        scene.stored();
        assertThat(scene.marked(0)).startsWith("UNKNOWN_PRODUCER_ID");
        assertThat(scene.init(last, 8)).containsExactly("store Empty 8/0");
        scene.stored();
        assertThat(scene.init(last)).containsExactly("ok 8/0");
        assertThat(scene.add(last, 0)).containsExactly("INVALID_PRODUCER_ID_MAPPING");
    }

    @Test
    void aTransactionTimesOutFromItsFirstPartitionWhateverTheDateDoes() {
        scene.restore(HOLDER, Phase.EMPTY);
        scene.add(HOLDER, 0);
        scene.stored();
        scene.dateMs -= 3_600_000;
        assertThat(scene.pass(TIMEOUT_MS - 1)).isEmpty();
        scene.add(HOLDER, 1);
        scene.stored();
        assertThat(scene.pass(1)).containsExactly("note", "store PrepareAbort 7/4 t-0 t-1");
    }

    @Test
    void aNewCoordinatorGivesATransactionTheRestOfItsTime() {
        scene.dateMs += TIMEOUT_MS - 5;
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.transaction.nextDeadlineMs()).isEqualTo(5);
    }

    @Test
    void aStartInTheFutureDoesNotLengthenTheTimeout() {
        scene.dateMs -= 3_600_000;
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.transaction.nextDeadlineMs()).isEqualTo(TIMEOUT_MS);
    }

    @Test
    void anIdleIdExpires() {
        scene.restore(HOLDER, Phase.COMPLETE_COMMIT);
        assertThat(scene.pass(ID_EXPIRATION_MS - 1)).isEmpty();
        assertThat(scene.pass(1)).containsExactly("store Dead -1/-1");
        scene.stored();
        assertThat(scene.transaction.isBlank()).isTrue();
        assertThat(scene.init(HOLDER, 8)).containsExactly("store Empty 8/0");
    }

    @Test
    void aCommitThatMayBeInTheLogIsNeverTurnedIntoAnAbort() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        scene.end(HOLDER, true);
        assertThat(scene.stored(ErrorCode.REQUEST_TIMED_OUT)).containsExactly("COORDINATOR_NOT_AVAILABLE");
        assertThat(scene.pass(2L * TIMEOUT_MS)).containsExactly("store PrepareCommit 7/3 t-0");
        assertThat(scene.end(HOLDER, false)).isEmpty();
        assertThat(scene.stored()).containsExactly("mark commit 7/3 t-0", "INVALID_TXN_STATE");
    }

    @Test
    void aChangeTooLargeForTheLogLeavesTheTransactionAsItWas() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        scene.add(HOLDER, 1);
        assertThat(scene.stored(ErrorCode.MESSAGE_TOO_LARGE)).containsExactly("UNKNOWN_SERVER_ERROR", "note");
        assertThat(scene.end(HOLDER, false)).containsExactly("store PrepareAbort 7/3 t-0");
    }

    @Test
    void aWriteIsConfirmedOnlyWhileItsPartitionIsInTheOpenTransaction() {
        scene.restore(HOLDER, Phase.ONGOING, 0);
        assertThat(scene.verify(HOLDER, 1)).isEqualTo(ErrorCode.INVALID_TXN_STATE);
        assertThat(scene.verify(new Producer(7, 2), 0)).isEqualTo(ErrorCode.PRODUCER_FENCED);
        scene.add(HOLDER, 1);
        assertThat(scene.verify(HOLDER, 0)).isEqualTo(ErrorCode.NONE);
        assertThat(scene.verify(HOLDER, 1)).isEqualTo(ErrorCode.CONCURRENT_TRANSACTIONS);
        scene.stored();
        scene.end(HOLDER, false);
        assertThat(scene.verify(HOLDER, 0)).isEqualTo(ErrorCode.CONCURRENT_TRANSACTIONS);
        scene.stored();
        scene.marked(0, 1);
        assertThat(scene.verify(HOLDER, 0)).isEqualTo(ErrorCode.INVALID_TXN_STATE);
    }
}
