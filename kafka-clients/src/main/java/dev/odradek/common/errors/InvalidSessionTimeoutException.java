package dev.odradek.common.errors;

/** {@code session.timeout.ms} is outside the range that the broker allows. */
public class InvalidSessionTimeoutException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidSessionTimeoutException(String message) {
        super(message);
    }
}
