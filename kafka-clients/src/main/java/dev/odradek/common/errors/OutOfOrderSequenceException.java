package dev.odradek.common.errors;

/** The broker misses an earlier batch of this producer. */
public class OutOfOrderSequenceException extends ApiException {
    private static final long serialVersionUID = 1L;

    public OutOfOrderSequenceException(String message) {
        super(message);
    }
}
