package dev.odradek.clients.admin;

import java.util.OptionalInt;
import java.util.OptionalLong;

/** What a partition remembers of a producer. The coordinator epoch is that of its last marker. */
public record ProducerState(
        long producerId,
        int producerEpoch,
        int lastSequence,
        long lastTimestamp,
        OptionalInt coordinatorEpoch,
        OptionalLong currentTransactionStartOffset) {}
