package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A setting of one topic or broker as clients are shown it.
 *
 * @param value null if it has none, or is a secret
 * @param origins every place that gives it a value, the one in force first
 */
public record DescribedSetting(
        String name,
        @Nullable String value,
        ValueType type,
        ConfigSource source,
        List<Origin> origins,
        Access access,
        String documentation) {
    private static final Pattern SECRET = Pattern.compile("password|secret|jaas|\\.key$|certificate");

    /** What a client may do with the value. */
    public enum Access {
        READ_ONLY,
        READ_WRITE,
        HIDDEN
    }

    /** A key that is this setting or stands in for it, with the value in that key's own unit. */
    public record Origin(String name, @Nullable String value, ConfigSource source) {}

    /** Every topic key, for a topic with these overrides. */
    public static List<DescribedSetting> ofTopic(BrokerConfig broker, Map<String, String> overrides) {
        BrokerValues values = broker.values();
        Map<String, String> usable = OverrideRules.TOPIC.usable(overrides);
        List<DescribedSetting> described = new ArrayList<>();
        for (Setting<?> key : TopicKeys.TABLE.all()) {
            List<Origin> origins = new ArrayList<>();
            addOrigin(origins, key, usable, ConfigSource.TOPIC);
            Object value = origins.isEmpty() ? values.topicDefault(key) : origins.get(0).value;
            List<Setting<?>> brokerKeys = TopicDefaults.synonymsOf(key).stream()
                    .<Setting<?>>map(Synonym::brokerKey)
                    .toList();
            // Like Kafka, this names no default that is in another unit, unless the operator has set one of the keys.
            boolean anySet = brokerKeys.stream().anyMatch(values.inForce::isSet);
            origins.addAll(originsAmong(
                    anySet ? brokerKeys : brokerKeys.stream().limit(1).toList(), values));
            described.add(of(key, value, origins, Access.READ_WRITE));
        }
        return described;
    }

    /** Every declared broker key. {@code brokerId} is the id in use, which may have been generated. */
    public static List<DescribedSetting> ofBroker(BrokerConfig broker, int brokerId) {
        BrokerValues values = broker.values();
        List<DescribedSetting> described = new ArrayList<>();
        for (Setting<?> key : BrokerKeys.TABLE.all()) {
            Object value = key.equals(BrokerKeys.BROKER_ID) || key.equals(BrokerKeys.NODE_ID)
                    ? Integer.valueOf(brokerId)
                    : values.inForce.find(key).orElse(null);
            List<Origin> origins = originsAmong(TopicDefaults.rivalsOf(key), values).stream()
                    .dropWhile(origin -> !origin.name.equals(key.name()))
                    .toList();
            described.add(of(key, value, origins, key.isLive() ? Access.READ_WRITE : Access.READ_ONLY));
        }
        described.addAll(ofListeners(values));
        described.addAll(foreign(values.own, ConfigSource.BROKER));
        return described;
    }

    /** Only the keys that are set for all brokers. */
    public static List<DescribedSetting> ofClusterDefaults(BrokerConfig broker) {
        BrokerValues.Layer defaults = broker.values().clusterDefaults;
        List<DescribedSetting> described = new ArrayList<>();
        for (Setting<?> key : BrokerKeys.TABLE.all()) {
            List<Origin> origins = new ArrayList<>();
            addOrigin(origins, key, defaults.usable(), ConfigSource.CLUSTER_DEFAULT);
            origins.forEach(origin -> described.add(of(key, origin.value, origins, Access.READ_WRITE)));
        }
        described.addAll(foreign(defaults, ConfigSource.CLUSTER_DEFAULT));
        return described;
    }

    public static List<DescribedSetting> ofLoggers() {
        return LoggerLevels.current().entrySet().stream()
                .map(logger -> new DescribedSetting(
                        logger.getKey(),
                        logger.getValue(),
                        ValueType.STRING,
                        ConfigSource.LOGGER,
                        List.of(),
                        Access.READ_WRITE,
                        "The least severe level that is logged."))
                .toList();
    }

    /** The keys with a listener's prefix that are set. */
    private static List<DescribedSetting> ofListeners(BrokerValues values) {
        Map<String, List<Origin>> originsByName = new TreeMap<>();
        BiConsumer<Map<String, String>, ConfigSource> collect =
                (given, source) -> given.forEach((name, text) -> ListenerKeys.find(name)
                        .ifPresent(key -> originsByName
                                .computeIfAbsent(name, absent -> new ArrayList<>())
                                .add(new Origin(name, key.isSecret() ? null : text, source))));
        collect.accept(values.own.usable(), ConfigSource.BROKER);
        collect.accept(values.clusterDefaults.usable(), ConfigSource.CLUSTER_DEFAULT);
        collect.accept(values.file, ConfigSource.BROKER_FILE);
        List<DescribedSetting> described = new ArrayList<>();
        originsByName.forEach((name, origins) -> {
            Setting<?> key = ListenerKeys.find(name).orElseThrow();
            origins.addAll(originsAmong(List.of(key), values));
            Access access = ListenerKeys.findLive(name).isPresent() ? Access.READ_WRITE : Access.READ_ONLY;
            described.add(of(key, origins.get(0).value, origins, access).named(name));
        });
        return described;
    }

    private DescribedSetting named(String prefixedName) {
        return new DescribedSetting(prefixedName, value, type, source, origins, access, documentation);
    }

    /** Keys that Apache Kafka left in ZooKeeper. Tools must see them to delete them, or to write them back. */
    private static List<DescribedSetting> foreign(BrokerValues.Layer layer, ConfigSource source) {
        List<DescribedSetting> described = new ArrayList<>();
        new TreeMap<>(layer.stored()).forEach((name, text) -> {
            boolean listed = source == ConfigSource.BROKER
                    ? BrokerKeys.TABLE.find(name).isPresent() || layer.usable().containsKey(name)
                    : BrokerKeys.TABLE.find(name).isPresent() && layer.usable().containsKey(name);
            if (!listed) {
                boolean hidden = mayBeSecret(name);
                String value = hidden ? null : text;
                described.add(new DescribedSetting(
                        name,
                        value,
                        ValueType.STRING,
                        source,
                        List.of(new Origin(name, value, source)),
                        hidden ? Access.HIDDEN : Access.READ_WRITE,
                        "Has no effect: Odradek does not use this key."));
            }
        });
        return described;
    }

    /** The value of a key that Kafka does not have either could be anything. */
    private static boolean mayBeSecret(String name) {
        return !IdleKeys.isKafkaKey(name) || SECRET.matcher(name).find();
    }

    private static DescribedSetting of(Setting<?> key, @Nullable Object value, List<Origin> origins, Access access) {
        return new DescribedSetting(
                key.name(),
                value == null || key.isSecret() ? null : ValueType.format(value),
                key.type(),
                origins.isEmpty() ? ConfigSource.DEFAULT : origins.get(0).source,
                List.copyOf(origins),
                key.isSecret() ? Access.HIDDEN : access,
                key.help() + key.noEffectNote().map(note -> " " + note).orElse(""));
    }

    private static List<Origin> originsAmong(List<Setting<?>> brokerKeys, BrokerValues values) {
        List<Origin> origins = new ArrayList<>();
        brokerKeys.forEach(key -> addOrigin(origins, key, values.own.usable(), ConfigSource.BROKER));
        brokerKeys.forEach(
                key -> addOrigin(origins, key, values.clusterDefaults.usable(), ConfigSource.CLUSTER_DEFAULT));
        brokerKeys.forEach(key -> addOrigin(origins, key, values.file, ConfigSource.BROKER_FILE));
        brokerKeys.forEach(key -> key.defaultValue()
                .ifPresent(
                        value -> origins.add(new Origin(key.name(), ValueType.format(value), ConfigSource.DEFAULT))));
        return origins;
    }

    private static void addOrigin(
            List<Origin> origins, Setting<?> key, Map<String, String> given, ConfigSource source) {
        String text = given.get(key.name());
        if (text != null) {
            origins.add(new Origin(key.name(), key.isSecret() ? null : ValueType.format(key.parse(text)), source));
        }
    }
}
