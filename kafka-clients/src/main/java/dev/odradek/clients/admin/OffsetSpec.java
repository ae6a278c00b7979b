package dev.odradek.clients.admin;

/** Which offset of a partition {@link Admin#listOffsets} is to find. */
public final class OffsetSpec {
    /** As in the request, where negative times stand for places in the log. */
    final long timestamp;

    private OffsetSpec(long timestamp) {
        this.timestamp = timestamp;
    }

    /** The one that the next record will get. */
    public static OffsetSpec latest() {
        return new OffsetSpec(-1);
    }

    public static OffsetSpec earliest() {
        return new OffsetSpec(-2);
    }

    /** That of the record with the greatest timestamp. */
    public static OffsetSpec maxTimestamp() {
        return new OffsetSpec(-3);
    }

    /** The same as {@link #earliest} without tiered storage. */
    public static OffsetSpec earliestLocal() {
        return new OffsetSpec(-4);
    }

    /** There is none without tiered storage. */
    public static OffsetSpec latestTiered() {
        return new OffsetSpec(-5);
    }

    /** That of the first record at or after this time, or -1 if there is none. */
    public static OffsetSpec forTimestamp(long timestamp) {
        return new OffsetSpec(timestamp);
    }
}
