package dev.odradek.clients.admin;

/** Options for {@link Admin#describeClientQuotas}. */
public final class DescribeClientQuotasOptions extends AbstractOptions<DescribeClientQuotasOptions> {}
