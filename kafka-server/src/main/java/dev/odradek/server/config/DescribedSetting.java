package dev.odradek.server.config;

import dev.odradek.config.Setting;
import dev.odradek.config.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A setting of one topic or broker as clients are shown it.
 *
 * @param origins every place that gives it a value, the one in force first
 */
public record DescribedSetting(Setting<?> setting, @Nullable String value, List<Origin> origins) {
    /** A key that is this setting or stands in for it, with the value in that key's own unit. */
    public record Origin(String name, String value, ConfigSource source) {}

    /** Every topic key, for a topic with these overrides. */
    public static List<DescribedSetting> ofTopic(BrokerConfig broker, Map<String, String> overrides) {
        Map<String, String> usable = TopicOverrideRules.usable(overrides);
        List<DescribedSetting> described = new ArrayList<>();
        for (Setting<?> key : TopicKeys.TABLE.all()) {
            List<Origin> origins = new ArrayList<>();
            Object value = broker.values().topicDefault(key);
            String override = usable.get(key.name());
            if (override != null) {
                value = key.parse(override);
                origins.add(new Origin(key.name(), ValueType.format(value), ConfigSource.TOPIC));
            }
            origins.addAll(originsAmong(brokerKeysOf(key), broker));
            described.add(new DescribedSetting(key, ValueType.format(value), List.copyOf(origins)));
        }
        return described;
    }

    /** Every declared broker key. {@code brokerId} is the id in use, which may have been generated. */
    public static List<DescribedSetting> ofBroker(BrokerConfig broker, int brokerId) {
        List<DescribedSetting> described = new ArrayList<>();
        for (Setting<?> key : BrokerKeys.TABLE.all()) {
            String value = key.equals(BrokerKeys.BROKER_ID) || key.equals(BrokerKeys.NODE_ID)
                    ? Integer.toString(brokerId)
                    : broker.find(key).map(ValueType::format).orElse(null);
            described.add(new DescribedSetting(key, value, originsAmong(List.of(key), broker)));
        }
        return described;
    }

    public String name() {
        return setting.name();
    }

    public ConfigSource source() {
        return origins.isEmpty() ? ConfigSource.DEFAULT : origins.get(0).source();
    }

    /** The help text, and why the setting has no effect if that is so. */
    public String documentation() {
        return setting.help() + setting.noEffectNote().map(note -> " " + note).orElse("");
    }

    private static List<Setting<?>> brokerKeysOf(Setting<?> topicKey) {
        return BrokerKeys.synonymsOf(topicKey).stream()
                .<Setting<?>>map(Synonym::brokerKey)
                .toList();
    }

    private static List<Origin> originsAmong(List<Setting<?>> brokerKeys, BrokerConfig broker) {
        List<Origin> origins = new ArrayList<>();
        for (Setting<?> key : brokerKeys) {
            if (broker.isSet(key)) {
                origins.add(new Origin(key.name(), ValueType.format(broker.get(key)), ConfigSource.BROKER_FILE));
            }
        }
        for (Setting<?> key : brokerKeys) {
            key.defaultValue()
                    .ifPresent(value ->
                            origins.add(new Origin(key.name(), ValueType.format(value), ConfigSource.DEFAULT)));
        }
        return List.copyOf(origins);
    }
}
