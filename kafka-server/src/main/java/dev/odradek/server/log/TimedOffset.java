package dev.odradek.server.log;

/** A record that was found by its timestamp. */
public record TimedOffset(long timestamp, long offset, int leaderEpoch) {}
