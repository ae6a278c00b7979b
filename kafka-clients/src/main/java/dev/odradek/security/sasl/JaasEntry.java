package dev.odradek.security.sasl;

import dev.odradek.common.config.ConfigException;
import java.util.Map;

/**
 * One login module with its options.
 *
 * @param origin the key or the section that it came from, for messages
 */
public record JaasEntry(String origin, String loginModule, Map<String, String> options) {
    /** Throws a ConfigException if the option is missing or empty. */
    public String require(String option) {
        String value = options.getOrDefault(option, "");
        if (value.isEmpty()) {
            throw new ConfigException(origin + " gives no " + option + ". Add " + option + "=\"...\" to it");
        }
        return value;
    }

    public boolean isTrue(String option) {
        return Boolean.parseBoolean(options.get(option));
    }

    /** Leaves out the options, which hold passwords. */
    @Override
    public String toString() {
        return loginModule + " in " + origin;
    }
}
