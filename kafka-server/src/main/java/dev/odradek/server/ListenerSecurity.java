package dev.odradek.server;

import dev.odradek.network.Security;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.Listener;
import dev.odradek.server.login.Logins;
import dev.odradek.server.metrics.Metrics;
import dev.odradek.server.network.Gate;
import dev.odradek.server.network.ListenerTls;
import dev.odradek.server.network.TlsListeners;
import dev.odradek.server.token.DelegationTokens;
import dev.odradek.server.zk.ConfigStore;
import dev.odradek.server.zk.ZkClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What protects a broker's listeners, and its own connections to the other brokers' listeners. */
final class ListenerSecurity implements AutoCloseable {
    private final BrokerConfig config;
    private final TlsListeners tls;
    private final Map<String, Security> outgoing = new HashMap<>();
    private @Nullable Logins logins;

    ListenerSecurity(BrokerConfig config) {
        this.config = config;
        this.tls = new TlsListeners(config);
    }

    TlsListeners tls() {
        return tls;
    }

    /** Returns once the credentials of the SASL listeners are loaded, and this broker's own login is known to be usable. */
    Gate.Source gates(ZkClient zk, ConfigStore configs, Optional<DelegationTokens> tokens, Metrics metrics) {
        if (config.listeners().stream()
                .noneMatch(listener -> listener.protocol().usesSasl())) {
            return Gate.Source.NONE;
        }
        toward(config.interBrokerListener());
        logins = new Logins(config, new Logins.Stores(zk, configs, tokens), metrics);
        return logins;
    }

    /** For every connection that this broker opens to a listener of this name. */
    Security toward(String listener) {
        return outgoing.computeIfAbsent(listener, name -> newOutgoing(config.listener(name)));
    }

    private Security newOutgoing(Listener listener) {
        ListenerTls own = tls.of(listener.name());
        return new Security(
                listener.protocol(),
                own == null ? null : own::outgoing,
                listener.protocol().usesSasl() ? Logins.toward(config, listener.name()) : null);
    }

    @Override
    public void close() {
        tls.close();
        outgoing.values().forEach(Security::close);
        if (logins != null) {
            logins.close();
        }
    }
}
