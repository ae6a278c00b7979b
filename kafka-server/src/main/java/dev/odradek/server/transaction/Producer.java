package dev.odradek.server.transaction;

/** One incarnation of a producer. Only the latest of a transactional id may act. */
public record Producer(long id, int epoch) {
    public static final Producer NONE = new Producer(-1, -1);

    /** The one epoch above this is kept for the markers that fence its holder. */
    static final int MAX_GRANTED_EPOCH = Short.MAX_VALUE - 1;

    Producer bumped() {
        return new Producer(id, Math.min(epoch + 1, Short.MAX_VALUE));
    }
}
