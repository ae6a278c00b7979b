package dev.odradek.clients.admin;

/** Options for {@link Admin#describeLogDirs}. */
public final class DescribeLogDirsOptions extends AbstractOptions<DescribeLogDirsOptions> {}
