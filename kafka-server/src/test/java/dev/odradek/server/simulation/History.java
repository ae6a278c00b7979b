package dev.odradek.server.simulation;

import dev.odradek.server.log.MemoryLog;
import dev.odradek.server.simulation.World.Sight;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** One life of a small cluster: writes and moves during a storm of faults, then a calm in which it must recover. */
final class History {
    private static final int PARTITIONS = 2;
    private static final int REPLICAS = 3;
    private static final long STORM_MS = 20_000;
    private static final int MAX_FAULT_MS = 3000;
    private static final long RECOVERY_MS = 20_000;

    private final long seed;
    private final World world;
    private final List<Host> hosts = new ArrayList<>();
    private final Cluster cluster;
    private boolean writing = true;
    private int writeCount;

    History(long seed, PlantedBug bug) {
        this.seed = seed;
        world = new World(seed, bug);
        int brokerCount = REPLICAS + world.random.nextInt(2);
        IntStream.range(0, brokerCount).forEach(id -> hosts.add(new Host(world, id)));
        List<List<Integer>> assignment =
                IntStream.range(0, PARTITIONS).mapToObj(this::place).toList();
        ZooKeeperModel zooKeeper = new ZooKeeperModel(world, assignment);
        cluster =
                new Cluster(world, zooKeeper, hosts, new Checker(world, zooKeeper, hosts), 1 + world.random.nextInt(2));
    }

    /** A failure names the seed and tells what led up to it. */
    World run() {
        try {
            hosts.forEach(host -> BrokerModel.start(cluster, host));
            write();
            strike();
            new Operator(cluster).work();
            world.run(STORM_MS);
            recover();
            return world;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "Seed %d: %s (at %d ms, with min ISR %d)%n%s"
                            .formatted(
                                    seed,
                                    e.getMessage(),
                                    world.nowMs(),
                                    cluster.minIsr(),
                                    String.join("\n", world.story())),
                    e);
        }
    }

    private List<Integer> place(int partition) {
        List<Host> shuffled = new ArrayList<>(hosts);
        Collections.shuffle(shuffled, world.random);
        hosts.forEach(host -> host.disk.put(partition, new MemoryLog()));
        return shuffled.stream().limit(REPLICAS).map(host -> host.id).toList();
    }

    private void recover() {
        world.stormy = false;
        world.tell("the faults stop");
        // Long enough for the last fault to end, and for a shutdown under way to reach its restart.
        world.run(3 * MAX_FAULT_MS);
        long calmSinceMs = world.nowMs();
        awaitRecovery("a partition takes no writes", () -> cluster.checker().hasAcknowledgedSince(calmSinceMs));
        writing = false;
        awaitRecovery("a move is unfinished, or the replicas are not all in sync", cluster.checker()::hasConverged);
        cluster.checker().checkInSyncReplicas();
    }

    private void awaitRecovery(String otherwise, BooleanSupplier condition) {
        long deadlineMs = world.nowMs() + RECOVERY_MS;
        while (!condition.getAsBoolean()) {
            if (world.nowMs() > deadlineMs) {
                throw new AssertionError("no convergence: " + otherwise);
            }
            world.run(100);
        }
    }

    /** Mostly a steady flow, with lulls in which the partitions fall idle. */
    private void write() {
        if (writing) {
            int partition = world.random.nextInt(PARTITIONS);
            boolean acksAll = world.random.nextInt(5) > 0;
            for (Host host : hosts) {
                host.after(0, () -> host.broker.replicas.get(partition).produce(writeCount++, acksAll));
            }
            world.after(world.random.nextInt(world.mishap(1) ? MAX_FAULT_MS : 120), this::write);
        }
    }

    private void strike() {
        if (!world.stormy) {
            return;
        }
        int controllerId = cluster.zooKeeper().controllerId();
        Host victim = controllerId >= 0 && world.mishap(20) ? hosts.get(controllerId) : world.anyOf(hosts);
        if (victim.broker != null) {
            strike(victim, 1 + world.random.nextInt(MAX_FAULT_MS));
        }
        world.after(world.random.nextInt(2000), this::strike);
    }

    private void strike(Host victim, int durationMs) {
        long untilMs = world.nowMs() + durationMs;
        String fault = switch (world.random.nextInt(6)) {
            case 0 -> {
                world.sights.add(Sight.CRASH);
                restart(victim, durationMs);
                yield "crashes";
            }
            case 1 -> {
                victim.after(0, () -> victim.broker.shutDown(() -> restart(victim, durationMs)));
                yield "shuts down";
            }
            case 2 -> {
                victim.pausedUntilMs = untilMs;
                yield "pauses";
            }
            case 3 -> {
                victim.cutFromBrokersUntilMs = untilMs;
                yield "is cut off from the brokers";
            }
            case 4 -> {
                victim.cutFromZooKeeperUntilMs = untilMs;
                yield "is cut off from ZooKeeper";
            }
            default -> {
                cluster.zooKeeper().endSession(victim.id);
                yield "loses its session";
            }
        };
        world.tell("broker " + victim.id + " " + fault + " (" + durationMs + " ms)");
    }

    private void restart(Host host, int downMs) {
        host.broker = null;
        world.after(downMs, () -> BrokerModel.start(cluster, host));
    }
}
