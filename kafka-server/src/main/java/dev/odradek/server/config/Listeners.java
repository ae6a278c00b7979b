package dev.odradek.server.config;

import static dev.odradek.server.config.BrokerKeys.ADVERTISED_LISTENERS;
import static dev.odradek.server.config.BrokerKeys.INTER_BROKER_LISTENER_NAME;
import static dev.odradek.server.config.BrokerKeys.LISTENERS;
import static dev.odradek.server.config.BrokerKeys.LISTENER_SECURITY_PROTOCOL_MAP;
import static dev.odradek.server.config.ListenerKeys.CONTROL_PLANE_LISTENER_NAME;
import static dev.odradek.server.config.ListenerKeys.SECURITY_INTER_BROKER_PROTOCOL;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.security.auth.SecurityProtocol;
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
import java.util.function.Function;

/** Where a broker listens and what it tells others, with the rules that tie the listener keys together. */
record Listeners(List<Listener> bound, List<Listener> advertised, String interBroker, String control) {
    static Listeners of(Settings settings) {
        Map<String, SecurityProtocol> protocols = protocolsByName(settings.get(LISTENER_SECURITY_PROTOCOL_MAP));
        List<Listener> bound = parse(LISTENERS, settings.get(LISTENERS), name -> protocolOf(name, protocols));
        requireDistinctPorts(bound);

        List<Listener> advertised = settings.find(ADVERTISED_LISTENERS)
                .map(text -> parse(
                        ADVERTISED_LISTENERS, text, name -> boundAs(name, bound).protocol()))
                .orElse(bound);
        advertised.forEach(Listeners::requireAdvertisable);

        String interBroker = upperCase(
                settings.find(INTER_BROKER_LISTENER_NAME).orElse(settings.get(SECURITY_INTER_BROKER_PROTOCOL)));
        String control = settings.find(CONTROL_PLANE_LISTENER_NAME)
                .map(Listeners::upperCase)
                .orElse(interBroker);
        requireAdvertised(interBroker, INTER_BROKER_LISTENER_NAME, advertised);
        requireAdvertised(control, CONTROL_PLANE_LISTENER_NAME, advertised);
        requireProtocolBetweenBrokers(boundAs(interBroker, bound), settings);
        return new Listeners(bound, advertised.stream().map(Listeners::withHost).toList(), interBroker, control);
    }

    Listener named(String name) {
        return boundAs(name, bound);
    }

    private static Listener boundAs(String name, List<Listener> bound) {
        return bound.stream()
                .filter(listener -> listener.name().equals(name))
                .findAny()
                .orElseThrow(() -> new ConfigException("The listener " + name + " is advertised, but " + LISTENERS
                        + " has only the names " + String.join(", ", names(bound))));
    }

    private static void requireAdvertised(String name, Setting<String> key, List<Listener> advertised) {
        if (!names(advertised).contains(name)) {
            throw new ConfigException("Brokers reach each other on the listener " + name
                    + ", which is not advertised. Set " + key + " to one of " + String.join(", ", names(advertised)));
        }
    }

    private static void requireProtocolBetweenBrokers(Listener used, Settings settings) {
        String asked = settings.get(SECURITY_INTER_BROKER_PROTOCOL);
        if (settings.isSet(SECURITY_INTER_BROKER_PROTOCOL)
                && !asked.equals(used.protocol().name())) {
            throw new ConfigException(
                    SECURITY_INTER_BROKER_PROTOCOL + " is " + asked + ", but brokers reach each other on " + used
                            + ", which is " + used.protocol() + ". Set only " + INTER_BROKER_LISTENER_NAME);
        }
    }

    private static List<Listener> parse(
            Setting<String> key, String text, Function<String, SecurityProtocol> protocols) {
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
                listeners.add(new Listener(name, HostPort.parse(parts[1]), protocols.apply(name)));
            } catch (IllegalArgumentException e) {
                throw new ConfigException(key.name(), text, String.valueOf(e.getMessage()));
            }
        }
        if (listeners.isEmpty()) {
            throw new ConfigException(key.name(), text, "expected a listener, such as PLAINTEXT://localhost:9092");
        }
        return List.copyOf(listeners);
    }

    private static Map<String, SecurityProtocol> protocolsByName(String text) {
        Map<String, SecurityProtocol> protocols = new HashMap<>();
        for (String item : ValueType.readList(upperCase(text))) {
            String[] parts = item.split("\\s*:\\s*", 2);
            if (parts.length != 2
                    || !parts[1].matches("(SASL_)?(PLAINTEXT|SSL)")
                    || protocols.put(parts[0], SecurityProtocol.valueOf(parts[1])) != null) {
                throw new ConfigException(
                        LISTENER_SECURITY_PROTOCOL_MAP.name(),
                        text,
                        "expected NAME:PROTOCOL once for each listener, with PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL");
            }
        }
        return protocols;
    }

    private static SecurityProtocol protocolOf(String name, Map<String, SecurityProtocol> protocols) {
        SecurityProtocol protocol = protocols.get(name);
        if (protocol == null) {
            throw new ConfigException("The listener " + name + " has no security protocol. Add " + name
                    + ":PLAINTEXT or " + name + ":SSL to " + LISTENER_SECURITY_PROTOCOL_MAP);
        }
        return protocol;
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

    private static void requireAdvertisable(Listener listener) {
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
                    listener.name(), new HostPort(host, listener.address().port()), listener.protocol());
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
