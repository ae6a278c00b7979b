package dev.odradek.server.log;

/** What a partition tells of one producer. A number that is unknown, or of no open transaction, is -1. */
public record ProducerSummary(
        long id,
        int epoch,
        int lastSequence,
        long lastTimestamp,
        int coordinatorEpoch,
        long transactionStartOffset,
        long lastMarkerOffset) {}
