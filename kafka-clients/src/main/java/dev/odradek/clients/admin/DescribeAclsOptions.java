package dev.odradek.clients.admin;

/** Options for {@link Admin#describeAcls}. */
public final class DescribeAclsOptions extends AbstractOptions<DescribeAclsOptions> {}
