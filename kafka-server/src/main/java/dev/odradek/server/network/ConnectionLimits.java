package dev.odradek.server.network;

import dev.odradek.server.config.AddressLimits;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.BrokerKeys;
import dev.odradek.server.config.ListenerKeys;
import dev.odradek.server.config.ListenerValues;
import dev.odradek.server.support.RateLimit;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts connections, in all, by listener and by address, and limits their number and how fast they are made. Thread-safe. */
final class ConnectionLimits {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimits.class);

    /** A connection that comes too soon waits for up to this long, and is otherwise refused. */
    private static final long MAX_DELAY_NS = TimeUnit.SECONDS.toNanos(1);

    private final BrokerConfig config;
    private final Function<InetAddress, @Nullable RateLimit> rateOfAddress;
    private final RateLimit rate = new RateLimit(1000);
    private final Map<InetAddress, Integer> openByAddress = new HashMap<>();
    private final Map<String, Share> byListener = new HashMap<>();
    private final SparseWarnings warnings = new SparseWarnings(LOG);
    private volatile Map<InetAddress, Integer> overrides = Map.of();
    private int open;

    private static final class Share {
        final RateLimit rate = new RateLimit(1000);
        int open;
    }

    ConnectionLimits(BrokerConfig config, Function<InetAddress, @Nullable RateLimit> rateOfAddress) {
        this.config = config;
        this.rateOfAddress = rateOfAddress;
        config.onChange(this::lookUpOverrides);
        lookUpOverrides();
    }

    /** Blocks, and so must not hold the lock. */
    private void lookUpOverrides() {
        Map<InetAddress, Integer> limits = new HashMap<>();
        AddressLimits.parse(config.get(BrokerKeys.MAX_CONNECTIONS_PER_IP_OVERRIDES))
                .forEach((host, count) -> {
                    try {
                        Arrays.stream(InetAddress.getAllByName(host)).forEach(address -> limits.put(address, count));
                    } catch (UnknownHostException e) {
                        LOG.warn(
                                "{} has no effect for {}: unknown host",
                                BrokerKeys.MAX_CONNECTIONS_PER_IP_OVERRIDES,
                                host);
                    }
                });
        overrides = limits;
    }

    /** How long the new connection must wait, or nothing if it is refused. An admitted one must be passed to onClosed. */
    synchronized OptionalLong admit(String listener, InetAddress address, long nowNs) {
        // Clients must not be able to lock other brokers out, where a listener tells them apart.
        boolean forBrokers = config.listeners().size() > 1
                && (listener.equals(config.interBrokerListener()) || listener.equals(config.controlListener()));
        ListenerValues own = config.listenerValues(listener);
        Share share = shareOf(listener);
        if (share.open >= own.ownOr(BrokerKeys.MAX_CONNECTIONS, Integer.MAX_VALUE)) {
            return refuse(address, ListenerKeys.prefixOf(listener) + BrokerKeys.MAX_CONNECTIONS, nowNs);
        }
        if (!forBrokers && open >= config.get(BrokerKeys.MAX_CONNECTIONS)) {
            return refuse(address, "max.connections", nowNs);
        }
        if (openByAddress.getOrDefault(address, 0)
                >= overrides.getOrDefault(address, config.get(BrokerKeys.MAX_CONNECTIONS_PER_IP))) {
            return refuse(address, "max.connections.per.ip", nowNs);
        }
        long addressDelayNs = spend(rateOfAddress.apply(address), nowNs);
        if (addressDelayNs > MAX_DELAY_NS) {
            return refuse(address, "the quota connection_creation_rate", nowNs);
        }
        setRate(share.rate, own.ownOr(BrokerKeys.MAX_CONNECTION_CREATION_RATE, Integer.MAX_VALUE));
        long listenerDelayNs = spend(share.rate, nowNs);
        if (listenerDelayNs > MAX_DELAY_NS) {
            return refuse(address, ListenerKeys.prefixOf(listener) + BrokerKeys.MAX_CONNECTION_CREATION_RATE, nowNs);
        }
        setRate(rate, config.get(BrokerKeys.MAX_CONNECTION_CREATION_RATE));
        long delayNs = spend(forBrokers ? null : rate, nowNs);
        if (delayNs > MAX_DELAY_NS) {
            return refuse(address, "max.connection.creation.rate", nowNs);
        }
        open++;
        share.open++;
        openByAddress.merge(address, 1, Integer::sum);
        return OptionalLong.of(Math.max(delayNs, Math.max(listenerDelayNs, addressDelayNs)));
    }

    synchronized void onClosed(String listener, InetAddress address) {
        shareOf(listener).open--;
        open--;
        openByAddress.computeIfPresent(address, (same, count) -> count == 1 ? null : count - 1);
    }

    synchronized int open() {
        return open;
    }

    private Share shareOf(String listener) {
        return byListener.computeIfAbsent(listener, name -> new Share());
    }

    private static void setRate(RateLimit limit, int perSecond) {
        limit.setRate(perSecond == Integer.MAX_VALUE ? Double.POSITIVE_INFINITY : perSecond);
    }

    /** A refused connection costs nothing, or a client that keeps trying would never get in. */
    private static long spend(@Nullable RateLimit limit, long nowNs) {
        if (limit == null) {
            return 0;
        }
        long delayNs = limit.record(1, nowNs);
        if (delayNs > MAX_DELAY_NS) {
            limit.record(-1, nowNs);
        }
        return delayNs;
    }

    private OptionalLong refuse(InetAddress address, String limit, long nowNs) {
        warnings.warn(
                "Refused a connection from " + address.getHostAddress() + ", since " + limit + " is reached", nowNs);
        return OptionalLong.empty();
    }
}
