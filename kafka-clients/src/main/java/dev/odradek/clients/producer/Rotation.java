package dev.odradek.clients.producer;

import dev.odradek.common.Cluster;
import dev.odradek.common.PartitionInfo;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Takes the partitions of each topic in turn, passing over those without a leader. Thread-safe. */
final class Rotation {
    private final Map<String, AtomicLong> progress = new ConcurrentHashMap<>();

    /** Returns the partition whose turn it is, and uses up {@code used} of a turn of {@code turnLength}. */
    int next(String topic, Cluster cluster, long used, long turnLength) {
        long turn = progress.computeIfAbsent(topic, name -> new AtomicLong()).getAndAdd(used) / turnLength;
        List<PartitionInfo> available = cluster.availablePartitionsForTopic(topic);
        List<PartitionInfo> choices = available.isEmpty() ? cluster.partitionsForTopic(topic) : available;
        return choices.get(Math.floorMod(turn, choices.size())).partition();
    }
}
