package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** A login failed, as with a wrong password. */
public class SaslAuthenticationException extends AuthenticationException {
    private static final long serialVersionUID = 1L;

    public SaslAuthenticationException(String message) {
        super(message);
    }

    public SaslAuthenticationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
