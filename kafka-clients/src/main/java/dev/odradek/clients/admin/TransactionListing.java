package dev.odradek.clients.admin;

/** A transactional id in a list of them. */
public record TransactionListing(String transactionalId, long producerId, TransactionState state) {}
