package dev.odradek.common.errors;

/** The partition has forgotten this producer. */
public class UnknownProducerIdException extends OutOfOrderSequenceException {
    private static final long serialVersionUID = 1L;

    public UnknownProducerIdException(String message) {
        super(message);
    }
}
