package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** The client and the broker do not accept each other. Trying again does not help, so a call ends at once. */
public class AuthenticationException extends ApiException {
    private static final long serialVersionUID = 1L;

    public AuthenticationException(String message) {
        super(message);
    }

    public AuthenticationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
