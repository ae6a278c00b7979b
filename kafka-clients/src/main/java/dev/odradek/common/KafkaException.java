package dev.odradek.common;

import org.jspecify.annotations.Nullable;

/** The root of every exception that the clients throw. */
public class KafkaException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public KafkaException() {}

    public KafkaException(@Nullable String message) {
        super(message);
    }

    public KafkaException(@Nullable Throwable cause) {
        super(cause);
    }

    public KafkaException(@Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
