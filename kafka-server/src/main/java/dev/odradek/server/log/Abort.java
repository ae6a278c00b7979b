package dev.odradek.server.log;

/**
 * An aborted transaction in one partition.
 *
 * @param stableOffsetAfter every transaction that began below this had ended once the marker was written
 */
public record Abort(long producerId, long firstOffset, long markerOffset, long stableOffsetAfter) {
    boolean overlaps(long from, long to) {
        return markerOffset >= from && firstOffset < to;
    }
}
