package dev.odradek.clients.internal;

import dev.odradek.common.Configurable;
import dev.odradek.common.config.ConfigException;
import dev.odradek.common.security.auth.SecurityProtocol;
import dev.odradek.config.ConfigProviders;
import dev.odradek.config.NamedClasses;
import dev.odradek.config.SaslKeys;
import dev.odradek.config.Setting;
import dev.odradek.config.SettingTable;
import dev.odradek.config.Settings;
import dev.odradek.config.Spelling;
import dev.odradek.config.TlsKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.LoggerFactory;

/** What an application gave to one client: checked, with a warning for each key that does nothing. */
public final class ClientSettings {
    private static final AtomicInteger CLIENTS_MADE = new AtomicInteger();

    /** Keys of Apache's clients, or the beginnings of such, that a client here may lack. */
    private static final List<String> APACHE_KEYS = List.of(
            "sasl.",
            "metric.",
            "metrics.",
            "enable.metrics.push",
            "reconnect.backoff.",
            "connections.max.idle.ms",
            "client.dns.lookup",
            "client.rack",
            "socket.connection.setup.timeout.max.ms",
            "metadata.recovery.",
            "metadata.max.age.ms",
            "retries",
            "interceptor.classes",
            "partitioner.",
            "compression.gzip.level",
            "compression.lz4.level",
            "compression.zstd.level",
            "group.instance.id",
            "group.protocol",
            "group.remote.assignor");

    /** Parts of the keys that the built-in serializers and deserializers read. */
    private static final List<String> SERIALIZER_KEYS =
            List.of("serializer.encoding", "deserializer.type", "default.list.");

    private final String kind;
    private final Map<String, Object> given = new TreeMap<>();
    private final Settings parsed;
    private final String clientId;

    /** The {@code kind}, such as {@code producer}, goes into messages and the default client id. */
    public ClientSettings(String kind, SettingTable table, Map<?, ?> values) {
        this(kind, values, table);
        for (String warning : warnings(table)) {
            // Looked up here, so that a short run without warnings never starts the logging system.
            LoggerFactory.getLogger(ClientSettings.class).warn(warning);
        }
    }

    /** The keys of every client, for connections beside a client that has the same values and gives the warnings. */
    public static ClientSettings beside(String kind, Map<?, ?> values) {
        return new ClientSettings(kind, values, ClientKeys.tableWith());
    }

    private ClientSettings(String kind, Map<?, ?> values, SettingTable table) {
        this.kind = kind;
        if (values instanceof Properties properties) {
            // Only this way shows the defaults that stand behind a Properties.
            properties.stringPropertyNames().forEach(key -> given.put(key, properties.getProperty(key)));
        }
        values.forEach((key, value) -> given.put(String.valueOf(key), value));
        ConfigProviders.resolveIn(given);
        parsed = table.parse(given);
        clientId = find(ClientKeys.CLIENT_ID)
                .filter(id -> !id.isEmpty())
                .orElseGet(() -> kind + "-" + CLIENTS_MADE.incrementAndGet());
    }

    List<String> warnings(SettingTable table) {
        List<String> warnings = new ArrayList<>();
        for (String key : given.keySet()) {
            if (table.names().contains(key) || SERIALIZER_KEYS.stream().anyMatch(key::contains)) {
                continue;
            }
            warnings.add(
                    APACHE_KEYS.stream().anyMatch(key::startsWith)
                            ? key + " is accepted but has no effect: this " + kind + " does not implement it."
                            : key + " is not a setting of the " + kind + " and is ignored by it."
                                    + Spelling.suggestion(key, table.names()));
        }
        if (!securityProtocol().usesTls() && TlsKeys.TABLE.all().stream().anyMatch(this::isSet)) {
            warnings.add("The ssl.* settings have no effect, because security.protocol is " + securityProtocol() + ".");
        }
        if (!securityProtocol().usesSasl() && SaslKeys.TABLE.all().stream().anyMatch(this::isSet)) {
            warnings.add(
                    "The sasl.* settings have no effect, because security.protocol is " + securityProtocol() + ".");
        }
        return warnings;
    }

    public <T> T get(Setting<T> setting) {
        return parsed.get(setting);
    }

    public <T> Optional<T> find(Setting<T> setting) {
        return parsed.find(setting);
    }

    public boolean isSet(Setting<?> setting) {
        return parsed.isSet(setting);
    }

    public SecurityProtocol securityProtocol() {
        return SecurityProtocol.valueOf(get(ClientKeys.SECURITY_PROTOCOL));
    }

    public String clientId() {
        return clientId;
    }

    /** Everything as it was given, and the client id, for plug-ins to find their own keys in. */
    public Map<String, Object> given() {
        Map<String, Object> all = new TreeMap<>(given);
        all.put(ClientKeys.CLIENT_ID.name(), clientId);
        return Collections.unmodifiableMap(all);
    }

    /** An instance of the class that {@code setting} names, configured if it is {@link Configurable}. */
    public <T> T instantiate(Setting<String> setting, Class<T> type) {
        Object value = given.get(setting.name());
        if (value == null) {
            throw new ConfigException(setting + " must be set. " + setting.help());
        }
        return configured(NamedClasses.instantiate(setting.name(), value, type));
    }

    /** The same for each class of a list, which may hold names and classes. */
    public <T> List<T> instantiateAll(Setting<List<String>> setting, Class<T> type) {
        Collection<?> classes = given.get(setting.name()) instanceof Class<?> one
                ? List.of(one)
                : given.get(setting.name()) instanceof Collection<?> many ? many : get(setting);
        return classes.stream()
                .map(value -> configured(NamedClasses.instantiate(setting.name(), value, type)))
                .toList();
    }

    private <T> T configured(T plugin) {
        if (plugin instanceof Configurable configurable) {
            configurable.configure(given());
        }
        return plugin;
    }
}
