package dev.odradek.clients.admin;

/** Options for {@link Admin#describeCluster}. */
public final class DescribeClusterOptions extends AuthorizedOperationsOptions<DescribeClusterOptions> {}
