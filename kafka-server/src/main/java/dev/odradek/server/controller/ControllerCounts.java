package dev.odradek.server.controller;

/**
 * The cluster as the controller sees it.
 *
 * @param offlinePartitions those without a leader
 * @param preferredReplicaImbalance the partitions that are led by another replica than their first
 */
public record ControllerCounts(
        int brokers,
        int topics,
        int partitions,
        int offlinePartitions,
        int preferredReplicaImbalance,
        int topicsToDelete) {
    /** What a broker that is not the controller reports. */
    public static final ControllerCounts NONE = new ControllerCounts(0, 0, 0, 0, 0, 0);
}
