package dev.odradek.server.log;

/** A producer and one of its batches, as a snapshot stores them. An offset is -1 if there is no such thing. */
public record SnapshotEntry(
        long producerId,
        int epoch,
        int lastSequence,
        long lastOffset,
        int offsetDelta,
        long timestamp,
        int coordinatorEpoch,
        long transactionStartOffset,
        long lastSeenMs) {}
