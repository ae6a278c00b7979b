package dev.odradek.server.transaction;

/** Where a transactional id stands. A phase's ordinal is its code in the log, and its title is its name for clients. */
public enum Phase {
    EMPTY("Empty"),
    ONGOING("Ongoing"),
    PREPARE_COMMIT("PrepareCommit"),
    PREPARE_ABORT("PrepareAbort"),
    COMPLETE_COMMIT("CompleteCommit"),
    COMPLETE_ABORT("CompleteAbort"),
    /** Unknown or expired. It is stored as a tombstone. */
    DEAD("Dead"),
    /** A name that clients may ask for. No id is ever in it here, and Kafka never stores it. */
    PREPARE_EPOCH_FENCE("PrepareEpochFence");

    public final String title;

    Phase(String title) {
        this.title = title;
    }

    /** The outcome is decided, and some partitions may lack their marker. */
    boolean isPrepared() {
        return this == PREPARE_COMMIT || this == PREPARE_ABORT;
    }

    boolean isCommit() {
        return this == PREPARE_COMMIT || this == COMPLETE_COMMIT;
    }
}
