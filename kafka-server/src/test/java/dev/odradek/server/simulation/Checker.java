package dev.odradek.server.simulation;

import dev.odradek.server.log.MemoryLog.Entry;
import dev.odradek.server.metadata.LeaderAndIsr;
import dev.odradek.server.simulation.World.Sight;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sees every disk and ZooKeeper at once, and throws an AssertionError as soon as a promise is broken. */
final class Checker {
    private static final class Truth {
        /** All that has been below any replica's high watermark. */
        final List<Entry> visible = new ArrayList<>();

        final TreeMap<Integer, Entry> acknowledged = new TreeMap<>();
        final Map<Integer, Integer> leadersByEpoch = new HashMap<>();
        long acknowledgedAtMs = -1;
    }

    private final World world;
    private final ZooKeeperModel zooKeeper;
    private final List<Host> hosts;
    private final List<Truth> truths;

    Checker(World world, ZooKeeperModel zooKeeper, List<Host> hosts) {
        this.world = world;
        this.zooKeeper = zooKeeper;
        this.hosts = hosts;
        this.truths =
                Stream.generate(Truth::new).limit(zooKeeper.partitionCount()).toList();
    }

    void onLeader(int partition, int epoch, int broker) {
        world.tell("broker " + broker + " leads partition " + partition + " in epoch " + epoch);
        int first = truths.get(partition).leadersByEpoch.computeIfAbsent(epoch, unused -> broker);
        if (first != broker) {
            throw violation(
                    "two leaders in one epoch", partition, "brokers " + first + " and " + broker + " in " + epoch);
        }
    }

    void onHighWatermark(int partition, int broker, int from, int to) {
        List<Entry> visible = truths.get(partition).visible;
        for (int offset = from; offset < to; offset++) {
            Entry entry = entries(partition, broker).get(offset);
            if (offset == visible.size()) {
                visible.add(entry);
            } else if (!entry.equals(visible.get(offset))) {
                throw violation(
                        "replicas disagree below the high watermark",
                        partition,
                        "broker " + broker + " has " + entry + " at " + offset + ", not " + visible.get(offset));
            }
        }
    }

    void onAcknowledged(int partition, int offset, Entry entry) {
        world.sights.add(Sight.ACKNOWLEDGEMENT);
        Truth truth = truths.get(partition);
        truth.acknowledgedAtMs = world.nowMs();
        if (truth.acknowledged.put(offset, entry) != null) {
            throw violation("an acknowledged record can be lost", partition, "offset " + offset + " was given twice");
        }
        requireInIsr(partition, offset, entry);
    }

    /** Stricter than waiting for a loss: any member of the stored ISR could be the next leader. */
    void checkInSyncReplicas() {
        for (int partition = 0; partition < truths.size(); partition++) {
            for (Map.Entry<Integer, Entry> record :
                    truths.get(partition).acknowledged.entrySet()) {
                requireInIsr(partition, record.getKey(), record.getValue());
            }
        }
    }

    /** Whether every partition has acknowledged a write since then. */
    boolean hasAcknowledgedSince(long timeMs) {
        return truths.stream().allMatch(truth -> truth.acknowledgedAtMs > timeMs);
    }

    /** Whether all moves are over, and the replicas, and no others, are in the ISR and hold and show the records. */
    boolean hasConverged() {
        return zooKeeper.isAtRest() && IntStream.range(0, truths.size()).allMatch(this::hasConverged);
    }

    private boolean hasConverged(int partition) {
        List<Integer> replicas = zooKeeper.replicas(partition);
        List<Entry> visible = truths.get(partition).visible;
        return Set.copyOf(zooKeeper.state(partition).isr()).equals(Set.copyOf(replicas))
                && hosts.stream()
                        .allMatch(host -> replicas.contains(host.id)
                                || entries(partition, host.id).isEmpty())
                && replicas.stream()
                        .allMatch(id -> entries(partition, id).equals(visible)
                                && hosts.get(id).broker.replicas.get(partition).highWatermark() == visible.size());
    }

    private void requireInIsr(int partition, int offset, Entry entry) {
        LeaderAndIsr state = zooKeeper.state(partition);
        for (int broker : state == null ? List.<Integer>of() : state.isr()) {
            List<Entry> entries = entries(partition, broker);
            if (offset >= entries.size() || !entries.get(offset).equals(entry)) {
                throw violation(
                        "an acknowledged record can be lost",
                        partition,
                        "broker " + broker + " of the ISR " + state.isr() + " lacks offset " + offset);
            }
        }
    }

    private List<Entry> entries(int partition, int broker) {
        return hosts.get(broker).disk.get(partition).entries();
    }

    private static AssertionError violation(String rule, int partition, String detail) {
        return new AssertionError(rule + ": in partition " + partition + ", " + detail);
    }
}
