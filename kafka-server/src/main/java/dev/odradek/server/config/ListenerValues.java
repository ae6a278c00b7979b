package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Settings;
import java.util.HashMap;
import java.util.Map;

/**
 * One listener's settings at one moment. Immutable.
 *
 * @param inForce the broker's, under those with the listener's prefix
 * @param own the keys with that prefix, without it. Some go on with a mechanism, as in {@code plain.sasl.jaas.config}
 * @param all the text of every key that is given, with those of {@code own} over the others
 */
public record ListenerValues(Settings inForce, Map<String, String> own, Map<String, String> all) {
    static ListenerValues of(String listener, Map<String, String> all) {
        Map<String, String> own = ListenerKeys.ownOf(listener, all);
        Map<String, String> merged = new HashMap<>(all);
        merged.putAll(own);
        try {
            return new ListenerValues(BrokerKeys.TABLE.parse(merged), own, Map.copyOf(merged));
        } catch (ConfigException e) {
            throw problemOf(listener, e);
        }
    }

    public static ConfigException problemOf(String listener, ConfigException problem) {
        return new ConfigException("Listener " + listener + ": " + problem.getMessage());
    }

    /** For a limit that holds beside the broker's, and so is not inherited. */
    public <T> T ownOr(Setting<T> key, T unlimited) {
        return own.containsKey(key.name()) ? inForce.get(key) : unlimited;
    }

    /** Without the values, of which some are secrets. */
    @Override
    public String toString() {
        return own.keySet().toString();
    }
}
