package dev.odradek.clients.admin;

/** Options for {@link Admin#alterPartitionReassignments}. */
public final class AlterPartitionReassignmentsOptions extends AbstractOptions<AlterPartitionReassignmentsOptions> {}
