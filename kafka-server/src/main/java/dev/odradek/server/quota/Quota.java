package dev.odradek.server.quota;

import dev.odradek.common.config.ConfigException;
import dev.odradek.common.quota.ClientQuotaEntity;
import dev.odradek.config.Spelling;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of quota. Each is stored under its name in lower case. */
public enum Quota {
    PRODUCER_BYTE_RATE,
    CONSUMER_BYTE_RATE,
    REQUEST_PERCENTAGE,
    CONNECTION_CREATION_RATE,
    /** Apache Kafka stores it. It can be seen and removed, but not set, since it has no effect. */
    CONTROLLER_MUTATION_RATE;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    static Optional<Quota> find(String key) {
        return Arrays.stream(values()).filter(quota -> quota.key().equals(key)).findAny();
    }

    /** Throws a ConfigException if this entity can have no quota of that name. */
    public static Quota of(ClientQuotaEntity entity, String key) {
        boolean forAddress = entity.entries().containsKey(ClientQuotaEntity.IP);
        List<String> keys = Arrays.stream(values())
                .filter(quota -> (quota == CONNECTION_CREATION_RATE) == forAddress)
                .map(Quota::key)
                .toList();
        return find(key)
                .filter(quota -> keys.contains(key))
                .orElseThrow(() -> new ConfigException(key + " is not a quota of "
                        + (forAddress ? "an address. " : "a user or client. ")
                        + Spelling.closest(key, keys)
                                .map(meant -> "Did you mean " + meant + "?")
                                .orElse("Use " + String.join(", ", keys) + ".")));
    }

    /** The text to store for a value that a user asks for. Throws a ConfigException if it cannot be used. */
    public String format(double value) {
        if (this == CONTROLLER_MUTATION_RATE) {
            throw new ConfigException(key() + " would have no effect: Odradek does not limit changes to topics.");
        }
        check(value);
        return this == REQUEST_PERCENTAGE
                ? Double.toString(value)
                : BigDecimal.valueOf(value).toBigInteger().toString();
    }

    /** Throws a ConfigException if the text is no value of this quota. */
    public double parse(String text) {
        try {
            return check(Double.parseDouble(text));
        } catch (NumberFormatException e) {
            throw new ConfigException(key(), text, "expected a number");
        }
    }

    private double check(double value) {
        boolean fractional = this == REQUEST_PERCENTAGE || this == CONTROLLER_MUTATION_RATE;
        double max = this == CONNECTION_CREATION_RATE ? Integer.MAX_VALUE : (double) Long.MAX_VALUE;
        if (!(value > 0 && value < max + 1) || (!fractional && value != Math.rint(value))) {
            throw new ConfigException(key(), value, "expected a " + (fractional ? "" : "whole ") + "number above 0");
        }
        return value;
    }
}
