package dev.odradek.server;

import dev.odradek.common.config.ConfigException;
import dev.odradek.network.Security;
import dev.odradek.server.config.BrokerConfig;
import dev.odradek.server.config.Listener;
import java.util.HashMap;
import java.util.Map;

/** What protects a broker's listeners, and its own connections to the other brokers' listeners. */
final class ListenerSecurity implements AutoCloseable {
    private final BrokerConfig config;
    private final Map<String, Security> outgoing = new HashMap<>();

    ListenerSecurity(BrokerConfig config) {
        this.config = config;
        for (Listener listener : config.listeners()) {
            if (listener.protocol().usesTls()) {
                throw new ConfigException("The listener " + listener + " asks for SSL, which Odradek does not have");
            }
        }
    }

    /** For every connection that this broker opens to a listener of this name. */
    Security toward(String listener) {
        return outgoing.computeIfAbsent(listener, name -> newOutgoing(config.listener(name)));
    }

    private Security newOutgoing(Listener listener) {
        return new Security(listener.protocol(), null);
    }

    @Override
    public void close() {
        outgoing.values().forEach(Security::close);
    }
}
