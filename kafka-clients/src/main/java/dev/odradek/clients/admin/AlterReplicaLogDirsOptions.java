package dev.odradek.clients.admin;

/** Options for {@link Admin#alterReplicaLogDirs}. */
public final class AlterReplicaLogDirsOptions extends AbstractOptions<AlterReplicaLogDirsOptions> {}
