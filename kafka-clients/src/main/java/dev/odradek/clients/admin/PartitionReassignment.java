package dev.odradek.clients.admin;

import java.util.List;

/** A move under way. {@code replicas} includes both those that it adds and those that it removes. */
public record PartitionReassignment(
        List<Integer> replicas, List<Integer> addingReplicas, List<Integer> removingReplicas) {}
