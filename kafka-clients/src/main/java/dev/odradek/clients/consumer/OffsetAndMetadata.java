package dev.odradek.clients.consumer;

import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;

/** A committed position: the offset of the next record to read, and a note of the application's choice. */
public record OffsetAndMetadata(long offset, Optional<Integer> leaderEpoch, String metadata) implements Serializable {
    public OffsetAndMetadata {
        if (offset < 0) {
            throw new IllegalArgumentException("An offset cannot be negative: " + offset);
        }
        leaderEpoch = Objects.requireNonNullElse(leaderEpoch, Optional.<Integer>empty())
                .filter(epoch -> epoch >= 0);
        metadata = Objects.requireNonNullElse(metadata, "");
    }

    public OffsetAndMetadata(long offset, String metadata) {
        this(offset, Optional.empty(), metadata);
    }

    public OffsetAndMetadata(long offset) {
        this(offset, "");
    }

    /** An Optional cannot be serialized. */
    private Object writeReplace() {
        return new Stored(offset, leaderEpoch.orElse(-1), metadata);
    }

    private record Stored(long offset, int leaderEpoch, String metadata) implements Serializable {
        private Object readResolve() {
            return new OffsetAndMetadata(offset, Optional.of(leaderEpoch), metadata);
        }
    }
}
