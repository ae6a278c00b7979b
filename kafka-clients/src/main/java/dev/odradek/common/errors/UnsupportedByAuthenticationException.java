package dev.odradek.common.errors;

/** Delegation tokens cannot be managed anonymously, nor after a login by token. */
public class UnsupportedByAuthenticationException extends ApiException {
    private static final long serialVersionUID = 1L;

    public UnsupportedByAuthenticationException(String message) {
        super(message);
    }
}
