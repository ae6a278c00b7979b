package dev.odradek.server.config;

import static dev.odradek.server.config.BrokerKeys.ADVERTISED_LISTENERS;
import static dev.odradek.server.config.BrokerKeys.INTER_BROKER_LISTENER_NAME;
import static dev.odradek.server.config.BrokerKeys.LISTENERS;
import static dev.odradek.server.config.BrokerKeys.LISTENER_SECURITY_PROTOCOL_MAP;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.config.ValueType;
import dev.odradek.network.HostPort;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Where a broker listens and what it tells others, with the rules that tie the listener keys together. */
record Listeners(List<Listener> bound, List<Listener> advertised, String interBroker) {
    private static final String PLAINTEXT = "PLAINTEXT";
    private static final Set<String> PROTOCOLS = Set.of(PLAINTEXT, "SSL", "SASL_PLAINTEXT", "SASL_SSL");

    static Listeners of(Settings settings) {
        List<Listener> bound = parse(LISTENERS, settings.get(LISTENERS));
        requirePlaintext(bound, protocolsByName(settings.get(LISTENER_SECURITY_PROTOCOL_MAP)));
        requireDistinctPorts(bound);

        List<Listener> advertised = settings.find(ADVERTISED_LISTENERS)
                .map(text -> parse(ADVERTISED_LISTENERS, text))
                .orElse(bound);
        advertised.forEach(listener -> requireAdvertisable(listener, bound));

        String interBroker = upperCase(settings.find(INTER_BROKER_LISTENER_NAME).orElse(PLAINTEXT));
        if (!names(advertised).contains(interBroker)) {
            throw new ConfigException("Brokers reach each other on the listener " + interBroker
                    + ", which is not advertised. Set " + INTER_BROKER_LISTENER_NAME + " to one of "
                    + String.join(", ", names(advertised)));
        }
        return new Listeners(bound, advertised.stream().map(Listeners::withHost).toList(), interBroker);
    }

    private static List<Listener> parse(Setting<String> key, String text) {
        List<Listener> listeners = new ArrayList<>();
        for (String item : ValueType.readList(text)) {
            String[] parts = item.split("://", 2);
            if (parts.length != 2 || !parts[0].matches("[\\w.-]+")) {
                throw new ConfigException(
                        key.name(), text, "expected NAME://HOST:PORT, such as PLAINTEXT://localhost:9092");
            }
            String name = upperCase(parts[0]);
            if (names(listeners).contains(name)) {
                throw new ConfigException(key.name(), text, "each listener needs a name of its own");
            }
            try {
                listeners.add(new Listener(name, HostPort.parse(parts[1])));
            } catch (IllegalArgumentException e) {
                throw new ConfigException(key.name(), text, String.valueOf(e.getMessage()));
            }
        }
        if (listeners.isEmpty()) {
            throw new ConfigException(key.name(), text, "expected a listener, such as PLAINTEXT://localhost:9092");
        }
        return List.copyOf(listeners);
    }

    private static Map<String, String> protocolsByName(String text) {
        Map<String, String> protocols = new HashMap<>();
        for (String item : ValueType.readList(upperCase(text))) {
            String[] parts = item.split("\\s*:\\s*", 2);
            if (parts.length != 2 || !PROTOCOLS.contains(parts[1]) || protocols.put(parts[0], parts[1]) != null) {
                throw new ConfigException(
                        LISTENER_SECURITY_PROTOCOL_MAP.name(),
                        text,
                        "expected NAME:PROTOCOL once for each listener, such as INTERNAL:PLAINTEXT");
            }
        }
        return protocols;
    }

    private static void requirePlaintext(List<Listener> listeners, Map<String, String> protocols) {
        for (Listener listener : listeners) {
            String protocol = protocols.get(listener.name());
            if (protocol == null) {
                throw new ConfigException("The listener " + listener + " has no security protocol. Add "
                        + listener.name() + ":PLAINTEXT to " + LISTENER_SECURITY_PROTOCOL_MAP);
            }
            if (!protocol.equals(PLAINTEXT)) {
                throw new ConfigException("The listener " + listener + " asks for " + protocol
                        + ", but Odradek has neither TLS nor SASL. Remove it, or use PLAINTEXT on a trusted network");
            }
        }
    }

    private static void requireDistinctPorts(List<Listener> listeners) {
        for (int i = 0; i < listeners.size(); i++) {
            for (Listener earlier : listeners.subList(0, i)) {
                if (clash(earlier.address(), listeners.get(i).address())) {
                    throw new ConfigException("The listeners " + earlier + " and " + listeners.get(i)
                            + " have the same port. Give each its own");
                }
            }
        }
    }

    /** Port 0 asks for any free one, and an IPv4 address may share its port with an IPv6 address. */
    private static boolean clash(HostPort one, HostPort other) {
        boolean differentStacks = (NetUtil.isValidIpV4Address(one.host())
                        && other.host().contains(":"))
                || (NetUtil.isValidIpV4Address(other.host()) && one.host().contains(":"));
        return one.port() != 0 && one.port() == other.port() && !differentStacks;
    }

    private static void requireAdvertisable(Listener listener, List<Listener> bound) {
        if (!names(bound).contains(listener.name())) {
            throw new ConfigException(ADVERTISED_LISTENERS + " has " + listener + ", but " + LISTENERS
                    + " has only the names " + String.join(", ", names(bound)));
        }
        if (listener.address().host().matches("0\\.0\\.0\\.0|[0:]*:[0:]*")) {
            throw new ConfigException("Clients cannot connect to " + listener + ". Set " + ADVERTISED_LISTENERS
                    + " to an address that reaches this machine");
        }
    }

    private static Listener withHost(Listener listener) {
        if (!listener.address().host().isEmpty()) {
            return listener;
        }
        try {
            String host = InetAddress.getLocalHost().getCanonicalHostName();
            return new Listener(
                    listener.name(), new HostPort(host, listener.address().port()));
        } catch (UnknownHostException e) {
            throw new ConfigException("This machine's name does not resolve (" + e.getMessage() + "). Set "
                    + ADVERTISED_LISTENERS + " to an address that reaches it");
        }
    }

    private static List<String> names(List<Listener> listeners) {
        return listeners.stream().map(Listener::name).toList();
    }

    private static String upperCase(String name) {
        return name.toUpperCase(Locale.ROOT);
    }
}
