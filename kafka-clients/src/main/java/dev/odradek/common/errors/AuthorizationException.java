package dev.odradek.common.errors;

/** The client is not allowed to do this. */
public class AuthorizationException extends ApiException {
    private static final long serialVersionUID = 1L;

    public AuthorizationException(String message) {
        super(message);
    }
}
