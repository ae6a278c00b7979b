package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** The TLS handshake failed, or only one side speaks TLS. */
public class SslAuthenticationException extends AuthenticationException {
    private static final long serialVersionUID = 1L;

    public SslAuthenticationException(String message) {
        super(message);
    }

    public SslAuthenticationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
