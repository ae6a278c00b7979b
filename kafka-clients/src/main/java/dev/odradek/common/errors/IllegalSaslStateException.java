package dev.odradek.common.errors;

/** One side speaks SASL and the other does not, or not at this point. */
public class IllegalSaslStateException extends AuthenticationException {
    private static final long serialVersionUID = 1L;

    public IllegalSaslStateException(String message) {
        super(message);
    }
}
