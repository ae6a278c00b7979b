package dev.odradek.clients.admin;

/** Options for {@link Admin#describeConsumerGroups}. */
public final class DescribeConsumerGroupsOptions extends AuthorizedOperationsOptions<DescribeConsumerGroupsOptions> {}
