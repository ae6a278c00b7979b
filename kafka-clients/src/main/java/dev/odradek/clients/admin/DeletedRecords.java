package dev.odradek.clients.admin;

/** Where a partition starts on all its live replicas after a deletion. */
public record DeletedRecords(long lowWatermark) {}
