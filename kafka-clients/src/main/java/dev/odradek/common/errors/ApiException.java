package dev.odradek.common.errors;

import dev.odradek.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** An error that a broker reported, or one that stands in for it. */
public class ApiException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public ApiException(String message) {
        super(message);
    }

    public ApiException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
