package dev.odradek.tools.cli;

import dev.odradek.clients.internal.Errors;
import dev.odradek.common.Node;
import dev.odradek.common.errors.AuthenticationException;
import dev.odradek.config.ValueType;
import dev.odradek.network.Connection;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.network.Security;
import dev.odradek.network.Transport;
import dev.odradek.protocol.message.MetadataRequest;
import dev.odradek.protocol.message.MetadataResponse;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Checks that some broker answers, at a given address and then at one that the cluster advertises. A client would retry
 * a wrong address for minutes; a person wants to be told.
 */
final class BrokerProbe {
    static final Duration PATIENCE = Duration.ofSeconds(8);

    private static final long RETRY_MS = 200;
    private static final int ANSWER_TIMEOUT_MS = 10_000;

    private final EventLoop loop;
    private final Security security;
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();
    private final Set<HostPort> advertised = new ConcurrentSkipListSet<>(Comparator.comparing(HostPort::toString));
    private volatile @Nullable String refusal;
    private volatile String givenProblem = "no reply";
    private volatile String advertisedProblem = "no reply";

    private BrokerProbe(EventLoop loop, Security security) {
        this.security = security;
        this.loop = loop;
    }

    static void awaitAny(List<HostPort> brokers, Security security, Duration patience) {
        EventLoopGroup loops = Transport.eventLoops("probe", 1);
        BrokerProbe probe = new BrokerProbe(loops.next(), security);
        brokers.forEach(probe::askForBrokers);
        boolean reached = probe.answered
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        String problem = reached ? null : probe.problem(brokers);
        loops.shutdownGracefully(0, 0, TimeUnit.MILLISECONDS);
        if (problem != null) {
            throw new ToolException(problem);
        }
    }

    /** A broker that was killed stays registered until its session expires, and a request for it waits a minute. */
    static void awaitEach(Collection<Node> brokers, Security security, Duration patience) {
        EventLoopGroup loops = Transport.eventLoops("probe", 1);
        try {
            Map<Node, BrokerProbe> probes = new LinkedHashMap<>();
            for (Node broker : brokers) {
                BrokerProbe probe = new BrokerProbe(loops.next(), security);
                probe.answered.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
                probe.greet(new HostPort(broker.host(), broker.port()));
                probes.put(broker, probe);
            }
            probes.forEach((broker, probe) -> {
                if (!probe.answered.join()) {
                    throw new ToolException(
                            probe.refusal != null
                                    ? probe.refusal
                                    : "Broker " + broker.id() + " is registered but does not answer ("
                                            + probe.advertisedProblem
                                            + "). Start it, or wait for its session to expire.");
                }
            });
        } finally {
            loops.shutdownGracefully(0, 0, TimeUnit.MILLISECONDS);
        }
    }

    private String problem(List<HostPort> given) {
        if (refusal != null) {
            return refusal;
        }
        if (advertised.isEmpty()) {
            return "No broker answers at " + ValueType.format(given) + " (" + givenProblem
                    + "). Check that one is running, and that this is its listener and not ZooKeeper's port.";
        }
        return "The cluster at " + ValueType.format(given) + " sends its clients to "
                + ValueType.format(List.copyOf(advertised)) + ", where no broker answers (" + advertisedProblem
                + "). Check the brokers' advertised.listeners.";
    }

    private void askForBrokers(HostPort given) {
        open(given)
                .thenCompose(connection -> connection
                        .send(new MetadataRequest().topics(List.of()), ANSWER_TIMEOUT_MS)
                        .whenComplete((response, failure) -> connection.close()))
                .whenComplete((response, failure) -> {
                    if (failure == null && !response.brokers().isEmpty()) {
                        onBrokers(given, response);
                    } else {
                        // A port that wants a login shows it only now, on the first request after ApiVersions.
                        giveUpIfRefused(failure);
                        givenProblem = failure == null ? given + " has not joined a cluster" : Tool.describe(failure);
                        later(() -> askForBrokers(given));
                    }
                });
    }

    private void onBrokers(HostPort given, MetadataResponse response) {
        List<HostPort> brokers = response.brokers().stream()
                .map(broker -> new HostPort(broker.host(), broker.port()))
                .toList();
        if (brokers.contains(given)) {
            answered.complete(true);
        } else {
            brokers.stream().filter(advertised::add).forEach(this::greet);
        }
    }

    private void greet(HostPort broker) {
        open(broker).whenComplete((connection, failure) -> {
            if (failure == null) {
                connection.close();
                answered.complete(true);
            } else {
                advertisedProblem = Tool.describe(failure);
                later(() -> greet(broker));
            }
        });
    }

    private CompletableFuture<Connection> open(HostPort broker) {
        return Connection.open(loop, broker, ConnectionOptions.of("probe", security))
                .whenComplete((connection, failure) -> giveUpIfRefused(failure));
    }

    private void giveUpIfRefused(@Nullable Throwable failure) {
        if (failure != null && Errors.from(failure) instanceof AuthenticationException refused) {
            refusal = refused.getMessage();
            answered.complete(false);
        }
    }

    private void later(Runnable retry) {
        if (!answered.isDone()) {
            loop.schedule(retry, RETRY_MS, TimeUnit.MILLISECONDS);
        }
    }
}
