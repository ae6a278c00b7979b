package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Spelling;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** Which keys and values a running broker may be given, be it alone or through the cluster's defaults. */
final class BrokerOverrideRules {
    private BrokerOverrideRules() {}

    /** The live setting of that name, or a ConfigException with the remedy. */
    static Setting<?> find(String name) {
        Setting<?> setting = BrokerKeys.TABLE.find(name).orElseThrow(() -> new ConfigException(explainForeign(name)));
        if (!setting.isLive()) {
            throw new ConfigException(name + " cannot change while a broker runs. "
                    + liveSynonymOf(setting)
                            .map(live -> "Set " + live + ", which wins over it.")
                            .orElse("Set it in server.properties and restart the broker."));
        }
        return setting;
    }

    static Map<String, String> usable(Map<String, String> stored) {
        Map<String, String> usable = new HashMap<>();
        stored.forEach((name, value) -> {
            try {
                find(name).parse(value);
                usable.put(name, value);
            } catch (ConfigException e) {
                LoggerFactory.getLogger(BrokerOverrideRules.class)
                        .warn("Ignoring a broker config in ZooKeeper. {}", e.getMessage());
            }
        });
        return usable;
    }

    private static Optional<Setting<?>> liveSynonymOf(Setting<?> setting) {
        return BrokerKeys.rivalsOf(setting).stream().filter(Setting::isLive).findFirst();
    }

    private static String explainForeign(String name) {
        if (IdleKeys.isKafkaKey(name)) {
            return name + " is a Kafka setting that Odradek does not use. Leave it out.";
        }
        return "Unknown broker config name: " + name + "."
                + IdleKeys.brokerKeyForTopicKey(name)
                        .map(key -> " That is a topic's key; a broker takes " + key + ".")
                        .orElseGet(() -> Spelling.suggestion(name, BrokerKeys.TABLE.names()));
    }
}
