package dev.odradek.common.config;

import dev.odradek.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** A setting that cannot be used. The message is one line and is meant for the user. */
public class ConfigException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public ConfigException(String message) {
        super(message.replace("\r", "\\r").replace("\n", "\\n"));
    }

    public ConfigException(String name, @Nullable Object value, String problem) {
        this("Invalid value '" + value + "' for " + name + ": " + problem);
    }
}
