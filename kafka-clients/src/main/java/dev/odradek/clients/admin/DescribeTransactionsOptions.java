package dev.odradek.clients.admin;

/** Options for {@link Admin#describeTransactions}. */
public final class DescribeTransactionsOptions extends AbstractOptions<DescribeTransactionsOptions> {}
