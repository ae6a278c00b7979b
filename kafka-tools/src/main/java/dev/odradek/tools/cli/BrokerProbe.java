package dev.odradek.tools.cli;

import dev.odradek.config.ValueType;
import dev.odradek.network.Connection;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.network.Transport;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Checks that some broker answers. A client would retry a wrong address for minutes; a person wants to be told. */
final class BrokerProbe {
    private static final long RETRY_MS = 200;

    private final EventLoop loop;
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();
    private volatile String lastProblem = "no reply";

    private BrokerProbe(EventLoop loop) {
        this.loop = loop;
    }

    static void awaitAny(List<HostPort> brokers, Duration patience) {
        EventLoopGroup loops = Transport.eventLoops("probe", 1);
        BrokerProbe probe = new BrokerProbe(loops.next());
        brokers.forEach(probe::greet);
        boolean reached = probe.answered
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        loops.shutdownGracefully(0, 0, TimeUnit.MILLISECONDS);
        if (!reached) {
            throw new ToolException("No broker answers at " + ValueType.format(brokers) + " (" + probe.lastProblem
                    + "). Check that one is running, and that this is its listener and not ZooKeeper's port.");
        }
    }

    private void greet(HostPort broker) {
        Connection.open(loop, broker, ConnectionOptions.of("probe")).whenComplete((connection, failure) -> {
            if (failure == null) {
                connection.close();
                answered.complete(true);
            } else if (!answered.isDone()) {
                lastProblem = Tool.describe(failure);
                loop.schedule(() -> greet(broker), RETRY_MS, TimeUnit.MILLISECONDS);
            }
        });
    }
}
