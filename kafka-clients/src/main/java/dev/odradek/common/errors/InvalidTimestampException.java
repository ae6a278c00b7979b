package dev.odradek.common.errors;

/** A record's timestamp is outside the range that the topic accepts. */
public class InvalidTimestampException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidTimestampException(String message) {
        super(message);
    }
}
