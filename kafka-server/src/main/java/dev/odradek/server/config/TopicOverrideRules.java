package dev.odradek.server.config;

import dev.odradek.common.config.ConfigException;
import dev.odradek.config.Setting;
import dev.odradek.config.Spelling;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Which keys and values a topic may be given. */
public final class TopicOverrideRules {
    private TopicOverrideRules() {}

    /** Returns the setting of that name, or throws ConfigException if the name or the value cannot be used. */
    public static Setting<?> check(String name, @Nullable String value) {
        Setting<?> setting = TopicKeys.TABLE
                .find(name)
                .orElseThrow(() -> new ConfigException("Unknown topic config name: " + name + "." + advice(name)));
        if (value == null) {
            throw new ConfigException("The topic config " + name + " needs a value");
        }
        setting.parse(value);
        return setting;
    }

    static Map<String, String> usable(Map<String, String> overrides) {
        Map<String, String> usable = new HashMap<>();
        overrides.forEach((name, value) -> {
            try {
                check(name, value);
                usable.put(name, value);
            } catch (ConfigException e) {
                LoggerFactory.getLogger(TopicOverrideRules.class)
                        .warn("Ignoring a topic config in ZooKeeper. {}", e.getMessage());
            }
        });
        return usable;
    }

    private static String advice(String name) {
        if (name.equals("replication.factor")) {
            return " Use --replication-factor when the topic is created.";
        }
        if (name.equals("partitions") || name.equals(BrokerKeys.NUM_PARTITIONS.name())) {
            return " Use --partitions.";
        }
        for (Setting<?> topicKey : TopicKeys.TABLE.all()) {
            for (Synonym synonym : BrokerKeys.synonymsOf(topicKey)) {
                if (synonym.brokerKey().name().equals(name)) {
                    return " That is the broker's key; a topic takes " + topicKey + ".";
                }
            }
        }
        return Spelling.suggestion(name, TopicKeys.TABLE.names());
    }
}
