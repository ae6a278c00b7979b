package dev.odradek.clients.admin;

/** The levels of a feature that a cluster has settled on. */
public record FinalizedVersionRange(short minVersionLevel, short maxVersionLevel) {}
