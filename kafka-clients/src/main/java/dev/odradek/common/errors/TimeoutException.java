package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** A call ran out of time. What it asked for may still have happened. */
public class TimeoutException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public TimeoutException(String message) {
        super(message);
    }

    public TimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
