package dev.odradek.common.errors;

/** A partition has seen a later epoch of this producer. Abort the transaction, which tells whether it is fenced. */
public class InvalidProducerEpochException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidProducerEpochException(String message) {
        super(message);
    }
}
