package dev.odradek.server.simulation;

import dev.odradek.server.log.MemoryLog;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A machine on an unreliable network. It runs one broker process at a time, and its disk outlives them. */
final class Host {
    private static final long TIMEOUT_MS = 400;

    final int id;
    final Map<Integer, MemoryLog> disk = new TreeMap<>();

    /** Null while it is down. */
    BrokerModel broker;

    long pausedUntilMs;
    long cutFromBrokersUntilMs;
    long cutFromZooKeeperUntilMs;

    private final World world;

    Host(World world, int id) {
        this.world = world;
        this.id = id;
    }

    /** Runs in the present process, late if that is paused, and never if it is gone by then. */
    void after(long delayMs, Runnable action) {
        BrokerModel process = broker;
        world.after(delayMs, () -> runIn(process, action));
    }

    boolean reachesZooKeeper() {
        return world.nowMs() >= cutFromZooKeeperUntilMs;
    }

    /**
     * The caller gets one outcome, null for a timeout. The request may be served never, once or twice, and also after
     * the caller has given up on it.
     */
    <R> void call(Host target, BiConsumer<BrokerModel, Consumer<R>> serve, Consumer<R> onOutcome) {
        BrokerModel caller = broker;
        CompletableFuture<R> outcome = new CompletableFuture<>();
        Consumer<R> conclude = result -> {
            if (broker == caller && outcome.complete(result)) {
                onOutcome.accept(result);
            }
        };
        after(TIMEOUT_MS, () -> conclude.accept(null));
        send(target, () -> serve.accept(target.broker, reply -> target.send(this, () -> conclude.accept(reply))));
    }

    private void send(Host target, Runnable onArrival) {
        if (world.nowMs() < Math.max(cutFromBrokersUntilMs, target.cutFromBrokersUntilMs)
                || world.mishap(world.lossPercent)) {
            return;
        }
        for (int copies = world.mishap(world.repeatPercent) ? 2 : 1; copies > 0; copies--) {
            world.after(world.latencyMs(), () -> target.runIn(target.broker, onArrival));
        }
    }

    private void runIn(BrokerModel process, Runnable action) {
        if (process == null || process != broker) {
            return;
        }
        if (world.nowMs() < pausedUntilMs) {
            // Its threads wake in no particular order.
            world.after(pausedUntilMs - world.nowMs() + world.random.nextInt(10), () -> runIn(process, action));
        } else {
            action.run();
        }
    }
}
