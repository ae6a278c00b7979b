package dev.odradek.common.errors;

/** The broker found the request malformed or contradictory. */
public class InvalidRequestException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidRequestException(String message) {
        super(message);
    }
}
