package dev.odradek.clients.admin;

/** Options for {@link Admin#abortTransaction}. */
public final class AbortTransactionOptions extends AbstractOptions<AbortTransactionOptions> {}
