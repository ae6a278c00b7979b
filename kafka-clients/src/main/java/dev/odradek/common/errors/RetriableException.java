package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** A passing failure: the same call may succeed later. */
public class RetriableException extends ApiException {
    private static final long serialVersionUID = 1L;

    public RetriableException(String message) {
        super(message);
    }

    public RetriableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
