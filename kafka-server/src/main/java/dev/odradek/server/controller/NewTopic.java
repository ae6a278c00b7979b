package dev.odradek.server.controller;

import java.util.List;
import java.util.Map;

/**
 * A topic that a user asks for.
 *
 * @param replicas the brokers of each partition, or empty to leave them to the controller; when given, it decides the
 *     number of partitions and the replication factor
 */
public record NewTopic(
        String name,
        int partitions,
        int replicationFactor,
        List<List<Integer>> replicas,
        Map<String, String> overrides) {
    /** A topic's assignment is one znode, and ZooKeeper holds at most 1 MB in one. */
    public static final int MAX_PARTITIONS = 30_000;

    public NewTopic(String name, int partitions, int replicationFactor) {
        this(name, partitions, replicationFactor, List.of(), Map.of());
    }
}
