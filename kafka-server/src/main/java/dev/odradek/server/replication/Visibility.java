package dev.odradek.server.replication;

/** How much of a log a reader may see. */
public enum Visibility {
    /** For a follower. */
    ALL,
    /** Up to the high watermark. */
    REPLICATED,
    /** Up to the first transaction that is still open. */
    COMMITTED;

    private static final int READ_COMMITTED = 1;

    public static Visibility of(int replicaId, int isolationLevel) {
        if (replicaId >= 0) {
            return ALL;
        }
        return isolationLevel == READ_COMMITTED ? COMMITTED : REPLICATED;
    }
}
