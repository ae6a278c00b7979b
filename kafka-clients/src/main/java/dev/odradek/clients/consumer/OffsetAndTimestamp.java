package dev.odradek.clients.consumer;

import java.util.Optional;

/** The first record at or after a time: where it is, and its own timestamp. */
public record OffsetAndTimestamp(long offset, long timestamp, Optional<Integer> leaderEpoch) {
    public OffsetAndTimestamp(long offset, long timestamp) {
        this(offset, timestamp, Optional.empty());
    }
}
