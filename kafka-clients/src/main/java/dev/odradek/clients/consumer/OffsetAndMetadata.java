package dev.odradek.clients.consumer;

import java.util.Objects;
import java.util.Optional;

/** A committed position: the offset of the next record to read, and a note of the application's choice. */
public record OffsetAndMetadata(long offset, Optional<Integer> leaderEpoch, String metadata) {
    public OffsetAndMetadata {
        if (offset < 0) {
            throw new IllegalArgumentException("An offset cannot be negative: " + offset);
        }
        metadata = Objects.requireNonNullElse(metadata, "");
    }

    public OffsetAndMetadata(long offset, String metadata) {
        this(offset, Optional.empty(), metadata);
    }

    public OffsetAndMetadata(long offset) {
        this(offset, "");
    }
}
