package dev.odradek.clients.admin;

import java.util.Arrays;

/** Where the latest transaction of a transactional id is. */
public enum TransactionState {
    ONGOING("Ongoing"),
    PREPARE_ABORT("PrepareAbort"),
    PREPARE_COMMIT("PrepareCommit"),
    COMPLETE_ABORT("CompleteAbort"),
    COMPLETE_COMMIT("CompleteCommit"),
    EMPTY("Empty"),
    PREPARE_EPOCH_FENCE("PrepareEpochFence"),
    UNKNOWN("Unknown");

    private final String text;

    TransactionState(String text) {
        this.text = text;
    }

    /** Gives {@link #UNKNOWN} for any other text. */
    public static TransactionState parse(String text) {
        return Arrays.stream(values())
                .filter(state -> state.text.equals(text))
                .findAny()
                .orElse(UNKNOWN);
    }

    @Override
    public String toString() {
        return text;
    }
}
