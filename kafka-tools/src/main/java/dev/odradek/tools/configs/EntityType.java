package dev.odradek.tools.configs;

import dev.odradek.config.Spelling;
import dev.odradek.tools.cli.ToolException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The values of {@code --entity-type}. A user is named before a client, as in Kafka's output. */
public enum EntityType {
    TOPIC("topic", "topic"),
    BROKER("broker", "brokers"),
    BROKER_LOGGER("broker-logger", "broker-loggers"),
    USER("user", "user-principal"),
    CLIENT("client", "client-id"),
    IP("ip", "ips");

    final String singular;

    /** What Kafka calls it when it works through ZooKeeper. */
    final String zooKeeperLabel;

    EntityType(String singular, String zooKeeperLabel) {
        this.singular = singular;
        this.zooKeeperLabel = zooKeeperLabel;
    }

    static EntityType parse(String typed) {
        List<String> names = Arrays.stream(values()).map(EntityType::plural).toList();
        int index = names.indexOf(typed.strip().toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new ToolException("'" + typed + "' is not an entity type."
                    + Spelling.closest(typed, names)
                            .map(meant -> " Did you mean " + meant + "?")
                            .orElse(" Give one of " + String.join(", ", names) + "."));
        }
        return values()[index];
    }

    String plural() {
        return singular + "s";
    }

    boolean hasQuotas() {
        return this == USER || this == CLIENT || this == IP;
    }
}
