package dev.odradek.clients.admin;

import dev.odradek.protocol.message.CreateTopicsResponse;
import dev.odradek.protocol.message.DescribeConfigsResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One setting of a topic or broker.
 *
 * @param value null if it has none, or is a secret
 * @param synonyms the settings that could give it its value, the strongest first; only if they were asked for
 */
public record ConfigEntry(
        String name,
        @Nullable String value,
        ConfigSource source,
        boolean isSensitive,
        boolean isReadOnly,
        List<ConfigSynonym> synonyms,
        @Nullable String documentation) {
    /** Where a value comes from. The order is that of the protocol's numbers. */
    public enum ConfigSource {
        UNKNOWN,
        DYNAMIC_TOPIC_CONFIG,
        DYNAMIC_BROKER_CONFIG,
        DYNAMIC_DEFAULT_BROKER_CONFIG,
        STATIC_BROKER_CONFIG,
        DEFAULT_CONFIG,
        DYNAMIC_BROKER_LOGGER_CONFIG;

        private static ConfigSource forId(int id) {
            return id > 0 && id < values().length ? values()[id] : UNKNOWN;
        }
    }

    /** A setting under whose name the value may also be given. */
    public record ConfigSynonym(String name, @Nullable String value, ConfigSource source) {}

    public ConfigEntry(String name, @Nullable String value) {
        this(name, value, ConfigSource.UNKNOWN, false, false, List.of(), null);
    }

    static ConfigEntry of(CreateTopicsResponse.Config config) {
        return new ConfigEntry(
                config.name(),
                config.value(),
                ConfigSource.forId(config.configSource()),
                config.isSensitive(),
                config.readOnly(),
                List.of(),
                null);
    }

    static ConfigEntry of(DescribeConfigsResponse.Config config) {
        return new ConfigEntry(
                config.name(),
                config.value(),
                config.isDefault() ? ConfigSource.DEFAULT_CONFIG : ConfigSource.forId(config.configSource()),
                config.isSensitive(),
                config.readOnly(),
                config.synonyms().stream()
                        .map(synonym -> new ConfigSynonym(
                                synonym.name(), synonym.value(), ConfigSource.forId(synonym.source())))
                        .toList(),
                config.documentation());
    }

    public boolean isDefault() {
        return source == ConfigSource.DEFAULT_CONFIG;
    }
}
