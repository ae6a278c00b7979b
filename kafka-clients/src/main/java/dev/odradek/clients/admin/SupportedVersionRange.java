package dev.odradek.clients.admin;

/** The levels of a feature that a broker can run. */
public record SupportedVersionRange(short minVersion, short maxVersion) {}
