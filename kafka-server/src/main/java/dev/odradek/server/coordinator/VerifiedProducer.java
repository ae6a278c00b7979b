package dev.odradek.server.coordinator;

/**
 * A producer whose transaction coordinator has confirmed that it may write to a partition.
 *
 * @param endOffsetBeforeCheck a marker of this producer from here on voids the confirmation
 */
public record VerifiedProducer(long id, int epoch, long endOffsetBeforeCheck) {}
