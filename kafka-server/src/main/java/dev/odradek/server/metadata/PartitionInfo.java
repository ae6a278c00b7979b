package dev.odradek.server.metadata;

import java.util.List;

/** One partition as the controller last announced it. */
public record PartitionInfo(int index, LeaderAndIsr state, List<Integer> replicas, List<Integer> offlineReplicas) {}
