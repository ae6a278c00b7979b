package dev.odradek.server.metrics;

import io.netty.channel.IoHandler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;

/** How much of their time the network threads and the workers are idle, from 0 to 1. */
public final class Utilisation {
    private static final MetricName NETWORK = new MetricName.Group("kafka.network", "SocketServer")
            .name(
                    "NetworkProcessorAvgIdlePercent",
                    "Share of the last minute that the network threads were idle, 0 to 1.");
    private static final MetricName WORKERS = new MetricName.Group("kafka.server", "KafkaRequestHandlerPool")
            .name("RequestHandlerAvgIdlePercent", "Share of the last minute that the workers were idle, 0 to 1.");

    private Utilisation() {}

    /** Measures each event loop whose handler passes through the result. */
    public static UnaryOperator<IoHandler> ofLoops(Metrics metrics) {
        List<LoopIdleness> loops = new CopyOnWriteArrayList<>();
        Meter idleNs = new Meter(metrics, "percent", TimeUnit.NANOSECONDS);
        metrics.beforeTick(() -> {
            long meanNs = (long)
                    loops.stream().mapToLong(LoopIdleness::idleNs).average().orElse(0);
            idleNs.mark(Math.max(0, meanNs - idleNs.count()));
        });
        metrics.gauge(NETWORK, () -> Math.min(1, idleNs.rate(Meter.Window.ONE_MINUTE)));
        return sockets -> {
            LoopIdleness loop = new LoopIdleness(sockets);
            loops.add(loop);
            return loop;
        };
    }

    /** Measures the tasks that pass through the result. */
    public static Executor ofWorkers(Metrics metrics, ThreadPoolExecutor pool) {
        Meter idleNs = metrics.meter(WORKERS, "percent", TimeUnit.NANOSECONDS);
        PoolIdleness idleness = new PoolIdleness(metrics, pool::getMaximumPoolSize);
        metrics.beforeTick(() -> idleNs.mark(idleness.advance(0) - idleNs.count()));
        return task -> pool.execute(() -> {
            idleness.advance(1);
            try {
                task.run();
            } finally {
                idleness.advance(-1);
            }
        });
    }

    /** Workers get only slow tasks, beside which a lock is nothing. */
    private static final class PoolIdleness {
        private final Metrics clock;
        private final IntSupplier threads;
        private int running;
        private long changedNs;
        private long idleNsPerThread;

        PoolIdleness(Metrics clock, IntSupplier threads) {
            this.clock = clock;
            this.threads = threads;
            this.changedNs = clock.nowNs();
        }

        /** Returns the idle time so far. */
        synchronized long advance(int tasksStarted) {
            long nowNs = clock.nowNs();
            int size = threads.getAsInt();
            idleNsPerThread += (nowNs - changedNs) * Math.max(0, size - running) / size;
            changedNs = nowNs;
            running += tasksStarted;
            return idleNsPerThread;
        }
    }
}
