package dev.odradek.clients.admin;

/** Options for {@link Admin#describeReplicaLogDirs}. */
public final class DescribeReplicaLogDirsOptions extends AbstractOptions<DescribeReplicaLogDirsOptions> {}
