package dev.odradek.clients.internal;

import static java.util.Objects.requireNonNull;

import dev.odradek.common.KafkaException;
import dev.odradek.common.Node;
import dev.odradek.common.errors.NetworkException;
import dev.odradek.network.Alarm;
import dev.odradek.network.BrokerLink;
import dev.odradek.network.Connection;
import dev.odradek.network.ConnectionOptions;
import dev.odradek.network.HostPort;
import dev.odradek.protocol.Message;
import dev.odradek.protocol.Request;
import dev.odradek.protocol.message.MetadataRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's connections to the brokers, and the way to the first of them. Confined to {@link #loop()}. */
public final class ClusterLinks {
    /** A broker answers in order, so requests that it may hold for long travel apart from the others. */
    public enum Lane {
        CONTROL,
        DATA,
        GROUP
    }

    private record Route(HostPort address, Lane lane) {
        /** Written out for the same reason as in {@link HostPort}. */
        @Override
        public boolean equals(Object other) {
            return other instanceof Route that && lane == that.lane && address.equals(that.address);
        }

        @Override
        public int hashCode() {
            return 31 * address.hashCode() + lane.hashCode();
        }
    }

    private final ClientLoop loop;
    private final ConnectionOptions options;
    private final int requestTimeoutMs;
    private final List<HostPort> bootstrap = new ArrayList<>();
    private final Map<Route, BrokerLink> links = new HashMap<>();

    /** Where to ask what any broker can answer, the best first. The bootstrap addresses always stay among them. */
    private final Set<HostPort> candidates = new LinkedHashSet<>();

    private final Map<HostPort, Long> silentUntilMs = new HashMap<>();

    private boolean closed;

    public ClusterLinks(ClientSettings settings) {
        settings.get(ClientKeys.BOOTSTRAP_SERVERS).forEach(text -> bootstrap.add(ClientKeys.address(text)));
        Collections.shuffle(bootstrap);
        candidates.addAll(bootstrap);
        requestTimeoutMs = settings.get(ClientKeys.REQUEST_TIMEOUT_MS);
        options = new ConnectionOptions(
                settings.clientId(),
                Math.min(settings.get(ClientKeys.SETUP_TIMEOUT_MS), requestTimeoutMs),
                settings.get(ClientKeys.SEND_BUFFER_BYTES),
                settings.get(ClientKeys.RECEIVE_BUFFER_BYTES),
                ClientSecurity.of(settings));
        loop = new ClientLoop(
                settings.clientId(),
                new Backoff(settings.get(ClientKeys.RETRY_BACKOFF_MS), settings.get(ClientKeys.RETRY_BACKOFF_MAX_MS)));
    }

    public ClientLoop loop() {
        return loop;
    }

    public int requestTimeoutMs() {
        return requestTimeoutMs;
    }

    /** Do not keep the link: it is closed when the broker leaves the cluster. */
    public BrokerLink link(Node broker, Lane lane) {
        return link(new Route(addressOf(broker), lane));
    }

    private BrokerLink link(Route route) {
        return links.computeIfAbsent(route, key -> new BrokerLink(loop.eventLoop(), key.address, options));
    }

    /** Fails what is in flight in the lane. The next request opens a new connection. */
    public void disconnect(Lane lane) {
        closeLinks(route -> route.lane == lane);
    }

    public <R extends Message> CompletableFuture<R> send(Node broker, Request<R> request) {
        return link(broker, Lane.CONTROL).send(request, requestTimeoutMs);
    }

    /** Looks up the broker's address first. */
    public <R extends Message> CompletableFuture<R> sendToBroker(String brokerId, Request<R> request) {
        return lookUp(List.of(), false)
                .thenCompose(layout -> send(
                        layout.brokers().values().stream()
                                .filter(broker -> broker.idString().equals(brokerId))
                                .findAny()
                                .orElseThrow(() -> new NetworkException("no live broker has the id " + brokerId)),
                        request));
    }

    /** The request must be safe to repeat. */
    public <R extends Message> CompletableFuture<R> sendToAny(Request<R> request) {
        return askAny(connection -> connection.send(request, requestTimeoutMs));
    }

    /** Asks one broker after the other until one answers, so {@code ask} must be safe to repeat. */
    public <T> CompletableFuture<T> askAny(Function<Connection, CompletableFuture<T>> ask) {
        return askInTurn(List.copyOf(candidates).iterator(), ask);
    }

    private <T> CompletableFuture<T> askInTurn(
            Iterator<HostPort> addresses, Function<Connection, CompletableFuture<T>> ask) {
        if (closed) {
            return CompletableFuture.failedFuture(ClientLoop.closedClient());
        }
        HostPort address = addresses.next();
        return link(new Route(address, Lane.CONTROL)).call(ask).exceptionallyCompose(failure -> {
            KafkaException cause = Errors.from(failure);
            demote(address);
            return cause instanceof NetworkException && addresses.hasNext()
                    ? askInTurn(addresses, ask)
                    : CompletableFuture.failedFuture(cause);
        });
    }

    /** A broker that is cut off from its cluster keeps giving stale answers, so whoever doubts one asks elsewhere. */
    public void preferAnotherBroker() {
        demote(candidates.iterator().next());
        keepSilentOnesLast();
    }

    /** For a broker that may be frozen. It stays last for as long as a question to it could hang. */
    void askLast(Node broker) {
        silentUntilMs.put(addressOf(broker), Alarm.deadlineIn(requestTimeoutMs));
        keepSilentOnesLast();
    }

    private void keepSilentOnesLast() {
        silentUntilMs.values().removeIf(untilMs -> untilMs <= Alarm.nowMs());
        silentUntilMs.keySet().forEach(this::demote);
    }

    private void demote(HostPort address) {
        if (candidates.remove(address)) {
            candidates.add(address);
        }
    }

    /** Looks up the brokers and these topics; null stands for all topics. */
    public CompletableFuture<ClusterLayout> lookUp(@Nullable Collection<String> topics, boolean createMissing) {
        return lookUp(topics, new MetadataRequest().allowAutoTopicCreation(createMissing));
    }

    /** With the other fields of {@code request}. */
    public CompletableFuture<ClusterLayout> lookUp(@Nullable Collection<String> topics, MetadataRequest request) {
        return lookUp(request.topics(
                topics == null
                        ? null
                        : topics.stream()
                                .map(name -> new MetadataRequest.Topic().name(name))
                                .toList()));
    }

    private CompletableFuture<ClusterLayout> lookUp(MetadataRequest request) {
        return askAny(connection -> connection.send(request, requestTimeoutMs).thenApply(response -> {
                    if (response.brokers().isEmpty()) {
                        throw new NetworkException("the broker that was asked has not joined its cluster yet");
                    }
                    return ClusterLayout.of(response);
                }))
                .thenApply(this::adoptBrokers);
    }

    /** Closing the links to a broker that has left frees the requests that hang there. */
    private ClusterLayout adoptBrokers(ClusterLayout layout) {
        Set<HostPort> live = new HashSet<>();
        layout.brokers().values().forEach(broker -> live.add(addressOf(broker)));
        candidates.removeIf(address -> !live.contains(address) && !bootstrap.contains(address));
        candidates.addAll(live);
        closeLinks(route -> !(route.lane == Lane.CONTROL ? candidates : live).contains(route.address));
        return layout;
    }

    private void closeLinks(Predicate<Route> unwanted) {
        for (Route route : List.copyOf(links.keySet())) {
            if (unwanted.test(route)) {
                requireNonNull(links.remove(route)).close();
            }
        }
    }

    private static HostPort addressOf(Node broker) {
        return new HostPort(broker.host(), broker.port());
    }

    /** From any thread: fails the open calls and stops the loop, which closes the sockets. */
    public void close() {
        loop.close(() -> {
            closed = true;
            closeLinks(route -> true);
        });
        options.security().close();
    }
}
