package dev.odradek.clients.admin;

import java.util.List;

/** The brokers that a partition is to end up on, the preferred leader first. */
public record NewPartitionReassignment(List<Integer> targetReplicas) {
    public NewPartitionReassignment {
        if (targetReplicas.isEmpty()) {
            throw new IllegalArgumentException("A partition needs at least one replica");
        }
        targetReplicas = List.copyOf(targetReplicas);
    }
}
