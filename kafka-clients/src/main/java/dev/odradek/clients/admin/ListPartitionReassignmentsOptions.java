package dev.odradek.clients.admin;

/** Options for {@link Admin#listPartitionReassignments}. */
public final class ListPartitionReassignmentsOptions extends AbstractOptions<ListPartitionReassignmentsOptions> {}
