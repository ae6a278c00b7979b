package dev.odradek.clients.admin;

/** Options for {@link Admin#describeTopics}. */
public final class DescribeTopicsOptions extends AuthorizedOperationsOptions<DescribeTopicsOptions> {}
