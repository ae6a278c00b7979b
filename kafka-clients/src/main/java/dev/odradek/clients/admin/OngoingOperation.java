package dev.odradek.clients.admin;

/**
 * Something that the controller has begun and cannot finish yet.
 *
 * @param kind {@link #MOVE}, {@link #DELETION} or {@link #ELECTION}
 * @param partition {@link #WHOLE_TOPIC} for a deletion
 * @param waitsFor completes "It waits for", as in "broker 3 to catch up"
 */
public record OngoingOperation(String kind, String topic, int partition, String waitsFor) {
    public static final String MOVE = "move";
    public static final String DELETION = "deletion";

    /** The partition has no leader. */
    public static final String ELECTION = "election";

    public static final int WHOLE_TOPIC = -1;
}
