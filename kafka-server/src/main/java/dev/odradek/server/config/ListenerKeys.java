package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.TlsKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The broker's own TLS keys, and the rules for keys that are set for one listener as {@code listener.name.X.KEY}. */
public final class ListenerKeys {
    static final SettingTable TABLE = new SettingTable();

    public static final Setting<String> CONTROL_PLANE_LISTENER_NAME = TABLE.ofString("control.plane.listener.name")
            .help("The listener for requests to and from the controller. If unset, the one between brokers.");
    public static final Setting<String> SECURITY_INTER_BROKER_PROTOCOL = TABLE.ofString(
                    "security.inter.broker.protocol")
            .byDefault("PLAINTEXT")
            .oneOf("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
            .help("Brokers use the listener of this name among themselves, unless inter.broker.listener.name is set.");
    public static final Setting<String> SSL_CLIENT_AUTH = TABLE.ofString("ssl.client.auth")
            .byDefault("none")
            .oneOf("required", "requested", "none")
            .help("Whether clients show a certificate. A SASL_SSL listener takes it only with its own prefix.");
    public static final Setting<String> SSL_PRINCIPAL_MAPPING_RULES = TABLE.ofString("ssl.principal.mapping.rules")
            .byDefault("DEFAULT")
            .help("[Rules](security/tls.md#principals) that turn a client certificate's subject into a user name.");
    public static final Setting<Boolean> SSL_ALLOW_DN_CHANGES = TABLE.ofBoolean("ssl.allow.dn.changes")
            .byDefault(false)
            .help("Lets a certificate be replaced by one with another subject while the broker runs.");
    public static final Setting<Boolean> SSL_ALLOW_SAN_CHANGES = TABLE.ofBoolean("ssl.allow.san.changes")
            .byDefault(false)
            .help("Lets a certificate be replaced by one that lacks some of its host names while the broker runs.");
    public static final Setting<Integer> SSL_HANDSHAKE_TIMEOUT_MS = TABLE.ofInt("ssl.handshake.timeout.ms")
            .byDefault(10_000)
            .atLeast(1)
            .help("A connection that has not finished its TLS handshake by then is closed. Not in Kafka.");

    static {
        TlsKeys.builtIn(TABLE.ofString("principal.builder.class"), "authenticator.DefaultKafkaPrincipalBuilder");
        TlsKeys.TABLE.all().forEach(TABLE::add);
    }

    private static final String PREFIX = "listener.name.";

    /** The listener, maybe a SASL mechanism, and a key that a listener can have a value of its own for. */
    private static final Pattern PREFIXED = Pattern.compile(Pattern.quote(PREFIX)
            + "(.+?)\\.((?:ssl|sasl)\\..+|principal\\.builder\\.class|max\\.connections|max\\.connection\\.creation\\.rate"
            + "|connections\\.max\\.(?:reauth|idle)\\.ms|connection\\.failed\\.authentication\\.delay\\.ms)");

    private static final Set<String> LIVE_TLS_PREFIXES = Set.of("ssl.keystore.", "ssl.truststore.", "ssl.key.");

    private ListenerKeys() {}

    /** The declaration behind {@code listener.name.X.KEY}, if a listener can have a value of its own for it. */
    public static Optional<Setting<?>> find(String prefixedName) {
        Matcher parts = PREFIXED.matcher(prefixedName);
        return parts.matches() ? BrokerKeys.TABLE.find(parts.group(2)) : Optional.empty();
    }

    /** Like {@link #find}, for the keys of which a running listener takes a new value. */
    public static Optional<Setting<?>> findLive(String prefixedName) {
        return find(prefixedName)
                .filter(key -> key.isLive() || LIVE_TLS_PREFIXES.stream().anyMatch(key.name()::startsWith));
    }

    /** One line for each way in which these keys miss the listeners. */
    static List<String> notes(Set<String> given, List<Listener> listeners) {
        List<String> notes = new ArrayList<>();
        given.stream()
                .filter(key -> isPrefixed(key) && !isForAny(listeners, key))
                .forEach(key -> notes.add(key + " has no effect, because no listener has that name"));
        if (listeners.stream().noneMatch(listener -> listener.protocol().usesTls())
                && given.stream().anyMatch(key -> key.startsWith("ssl."))) {
            notes.add("The ssl.* settings have no effect, because no listener is SSL or SASL_SSL");
        }
        return notes;
    }

    static boolean isPrefixed(String name) {
        return name.startsWith(PREFIX);
    }

    static boolean isForAny(List<Listener> listeners, String name) {
        return listeners.stream().anyMatch(listener -> isFor(listener.name(), name));
    }

    static boolean isFor(String listener, String name) {
        return name.toLowerCase(Locale.ROOT).startsWith(prefixOf(listener));
    }

    /** The keys with this listener's prefix, without it. */
    static Map<String, String> ownOf(String listener, Map<String, String> all) {
        Map<String, String> own = new HashMap<>();
        all.forEach((name, value) -> {
            if (isFor(listener, name) && PREFIXED.matcher(name).matches()) {
                own.put(name.substring(prefixOf(listener).length()), value);
            }
        });
        return Map.copyOf(own);
    }

    public static String prefixOf(String listener) {
        return PREFIX + listener.toLowerCase(Locale.ROOT) + ".";
    }
}
