package dev.odradek.common.errors;

/** The transaction must be aborted, and the producer can then go on. */
public class TransactionAbortableException extends ApiException {
    private static final long serialVersionUID = 1L;

    public TransactionAbortableException(String message) {
        super(message);
    }
}
