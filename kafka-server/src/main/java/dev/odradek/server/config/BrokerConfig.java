package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.config.ConfigResource;
import dev.odradek.config.PropertiesFile;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import dev.odradek.config.ValueType;
import dev.odradek.server.config.BrokerValues.Layer;
import dev.odradek.server.support.Findings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A broker's checked settings. Whatever is wrong with its file is thrown as a ConfigException. Thread-safe; only the
 * {@linkplain Setting#isLive live} keys ever change.
 */
public final class BrokerConfig {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerConfig.class);

    private final Listeners listeners;
    private final List<Path> logDirs;
    private final List<Runnable> changeListeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> topicDefaultListeners = new CopyOnWriteArrayList<>();
    private final Map<String, Consumer<Settings>> listenerChecks = new ConcurrentHashMap<>();
    private volatile BrokerValues values;
    private volatile StartOverrides startOverrides = StartOverrides.NONE;

    /** Behind {@link #values} after a listener has failed, so that the next {@link #apply} tells them again. */
    private BrokerValues announced;

    BrokerConfig(Map<String, String> given) {
        values = new BrokerValues(withBrokerId(given), Layer.EMPTY, Layer.EMPTY);
        announced = values;
        listeners = Listeners.of(values.inForce);
        listeners.bound().forEach(listener -> values.ofListener(listener.name()));
        logDirs = parseLogDirs(isSet(BrokerKeys.LOG_DIRS) ? BrokerKeys.LOG_DIRS : BrokerKeys.LOG_DIR);

        if (get(BrokerKeys.BROKER_ID_GENERATION_ENABLE)) {
            requireAtMost(BrokerKeys.BROKER_ID, BrokerKeys.RESERVED_BROKER_MAX_ID);
        }
        requireAtMost(BrokerKeys.REPLICA_FETCH_WAIT_MAX_MS, BrokerKeys.REPLICA_SOCKET_TIMEOUT_MS);
        requireAtMost(BrokerKeys.REPLICA_FETCH_WAIT_MAX_MS, BrokerKeys.REPLICA_LAG_TIME_MAX_MS);
        requireAtMost(GroupKeys.GROUP_MIN_SESSION_TIMEOUT_MS, GroupKeys.GROUP_MAX_SESSION_TIMEOUT_MS);
    }

    /** Reads a server.properties file; {@code overrides} win over it. */
    public static BrokerConfig load(Path file, Map<String, String> overrides) {
        return of(read(file, overrides, Findings.AT_START::ignore));
    }

    /** The unchecked keys of a file, under {@code overrides}. Each value whose meaning is in doubt gets a warning. */
    public static Map<String, String> read(Path file, Map<String, String> overrides, Consumer<String> warnings) {
        Map<String, String> given = PropertiesFile.read(file);
        given.forEach((key, value) -> {
            if (PropertiesFile.looksLikeUtf8(value) && !overrides.containsKey(key)) {
                warnings.accept("The value of " + key + " looks like UTF-8, but is read as ISO-8859-1, as by Kafka."
                        + " If that is not what you mean, write its characters outside ASCII as \\uXXXX");
            }
        });
        given.putAll(overrides);
        return given;
    }

    /** Logs one line for each key that has no effect. */
    public static BrokerConfig of(Map<String, String> properties) {
        return FileReview.of(properties, Findings.AT_START).orElseThrow();
    }

    /**
     * Before the first {@link #apply}, takes from this broker's znode the security settings that only a start reads.
     * Throws a ConfigException if one there cannot take effect.
     */
    public void startWith(Map<String, String> own) {
        startOverrides = StartOverrides.read(own, this);
    }

    /** Puts what ZooKeeper holds in force, over the file. A key or value that cannot be used is logged and left out. */
    public synchronized void apply(Map<String, String> clusterDefaults, Map<String, String> own) {
        if (!clusterDefaults.equals(values.clusterDefaults.stored()) || !own.equals(values.own.stored())) {
            values = new BrokerValues(
                    values.file,
                    Layer.ofClusterDefaults(clusterDefaults),
                    Layer.ofBroker(own, passwords(), startOverrides));
            LOG.info("ZooKeeper sets {} for this broker and {} for all", values.own, values.clusterDefaults);
            if (!startOverrides.areAsIn(own)) {
                LOG.warn(
                        "A security setting in ZooKeeper has changed that takes effect only at this broker's next start");
            }
        }
        if (!values.equals(announced)) {
            changeListeners.forEach(Runnable::run);
            if (!values.givesTopicsTheSameAs(announced)) {
                topicDefaultListeners.forEach(Runnable::run);
            }
            announced = values;
        }
    }

    /** Encodes and decodes with this broker's secret. */
    public StoredPasswords passwords() {
        return new StoredPasswords(values.inForce);
    }

    /** {@code listener} runs after a live key may have changed, never on an event loop, and one at a time. */
    public void onChange(Runnable listener) {
        changeListeners.add(listener);
    }

    /** {@code check} gets the settings that this listener would have after a change, and may throw a ConfigException. */
    public void onProposal(String listener, Consumer<Settings> check) {
        listenerChecks.put(listener, check);
    }

    /** Tries out {@code own}, as this broker's znode would hold it, on each listener that a changed key is for. */
    public void checkProposal(Map<String, String> own, Collection<String> changedKeys) {
        for (String key : changedKeys) {
            if (own.containsKey(key) && ListenerKeys.isPrefixed(key) && !ListenerKeys.isForAny(listeners(), key)) {
                throw new ConfigException(key + " would have no effect, because this broker has only the listeners "
                        + listeners().stream().map(Listener::name).toList()
                        + ". Correct the name, or use --zookeeper to prepare for another listener.");
            }
        }
        BrokerValues now = values;
        listenerChecks.forEach((listener, check) -> {
            if (changedKeys.stream().anyMatch(key -> ListenerKeys.isFor(listener, key))) {
                check.accept(new BrokerValues(
                                now.file, now.clusterDefaults, Layer.ofBroker(own, passwords(), startOverrides))
                        .ofListener(listener)
                        .inForce());
            }
        });
    }

    /** Like {@link #onChange}, but only when {@link #topicSettings} has another answer. */
    public void onTopicDefaultsChange(Runnable listener) {
        topicDefaultListeners.add(listener);
    }

    /** The value in force. */
    public <T> T get(Setting<T> setting) {
        return values.inForce.get(setting);
    }

    /** All values in force at this moment. */
    public Settings inForce() {
        return values.inForce;
    }

    /** For the keys that have no default, such as broker.rack. */
    public <T> Optional<T> find(Setting<T> setting) {
        return values.inForce.find(setting);
    }

    public boolean isSet(Setting<?> setting) {
        return values.inForce.isSet(setting);
    }

    /** Absolute, distinct and never empty. */
    public List<Path> logDirs() {
        return logDirs;
    }

    public List<Listener> listeners() {
        return listeners.bound();
    }

    /** Each has a host. Port 0 stands for the port that the listener of that name is given when it binds. */
    public List<Listener> advertisedListeners() {
        return listeners.advertised();
    }

    public String interBrokerListener() {
        return listeners.interBroker();
    }

    /** The listener for requests to and from the controller. */
    public String controlListener() {
        return listeners.control();
    }

    /** The bound listener of this name. */
    public Listener listener(String name) {
        return listeners.named(name);
    }

    /** The values in force, with those of {@code listener.name.LISTENER.KEY} over them. */
    public Settings listenerSettings(String listener) {
        return listenerValues(listener).inForce();
    }

    public ListenerValues listenerValues(String listener) {
        return values.ofListener(listener);
    }

    public int zooKeeperConnectionTimeoutMs() {
        return find(BrokerKeys.ZOOKEEPER_CONNECTION_TIMEOUT_MS).orElse(get(BrokerKeys.ZOOKEEPER_SESSION_TIMEOUT_MS));
    }

    /**
     * The {@link TopicKeys} of a topic with these overrides. What is already in ZooKeeper must not stop a broker, so
     * an override that cannot be used is logged and left out.
     */
    public Settings topicSettings(Map<String, String> overrides) {
        return values.topicSettings(overrides);
    }

    /** Checks the overrides that a user asks for. */
    public static void validateTopicOverrides(Map<String, String> overrides) {
        OverrideRules.TOPIC.replace(Map.of(), overrides);
    }

    /** The value that {@code resource} has for a key with a default while it does not override it. */
    public Object inherited(ConfigResource resource, Setting<?> key) {
        BrokerValues now = values;
        if (resource.type() == ConfigResource.Type.TOPIC) {
            return now.topicDefault(key);
        }
        return new BrokerValues(now.file, resource.isDefault() ? Layer.EMPTY : now.clusterDefaults, Layer.EMPTY)
                .inForce.get(key);
    }

    BrokerValues values() {
        return values;
    }

    /** As in Kafka, node.id stands in for broker.id. */
    private static Map<String, String> withBrokerId(Map<String, String> given) {
        Settings parsed = BrokerKeys.TABLE.parse(given);
        if (!parsed.isSet(BrokerKeys.NODE_ID)) {
            return given;
        }
        int nodeId = parsed.get(BrokerKeys.NODE_ID);
        int brokerId = parsed.get(BrokerKeys.BROKER_ID);
        if (parsed.isSet(BrokerKeys.BROKER_ID) && brokerId != nodeId) {
            throw new ConfigException(
                    "broker.id is " + brokerId + " but node.id is " + nodeId + ". They are one setting: keep one");
        }
        Map<String, String> named = new HashMap<>(given);
        named.put(BrokerKeys.BROKER_ID.name(), String.valueOf(nodeId));
        return named;
    }

    private List<Path> parseLogDirs(Setting<String> key) {
        String text = get(key);
        List<Path> dirs = new ArrayList<>();
        for (String item : ValueType.readList(text)) {
            if (item.startsWith("~") || item.startsWith("\"") || item.contains("${") || item.contains(" #")) {
                throw new ConfigException(
                        key.name(), text, "write plain paths, without ~, quotes, variables or a comment");
            }
            Path dir;
            try {
                dir = Path.of(item).toAbsolutePath().normalize();
            } catch (InvalidPathException e) {
                throw new ConfigException(key.name(), text, e.getReason());
            }
            if (dirs.contains(dir)) {
                throw new ConfigException(key.name(), text, dir + " is named twice");
            }
            dirs.add(dir);
        }
        if (dirs.isEmpty()) {
            throw new ConfigException(key.name(), text, "expected at least one directory");
        }
        return List.copyOf(dirs);
    }

    private void requireAtMost(Setting<? extends Number> lower, Setting<? extends Number> upper) {
        if (get(lower).longValue() > get(upper).longValue()) {
            throw new ConfigException(
                    lower.name(), get(lower), "it may not exceed " + upper + ", which is " + get(upper));
        }
    }
}
