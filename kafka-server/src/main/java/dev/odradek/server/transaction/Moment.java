package dev.odradek.server.transaction;

/**
 * The time of an event.
 *
 * @param nowMs for deadlines; it never steps
 * @param dateMs for records; it may step either way
 */
record Moment(long nowMs, long dateMs) {
    /** When a span that began at a stored date ends. A date in the future does not lengthen it. */
    long endOf(long beganDateMs, long spanMs) {
        return nowMs + spanMs - Math.min(spanMs, Math.max(0, dateMs - beganDateMs));
    }
}
