package dev.odradek.common.errors;

/** The record was not sent, since its transaction had been aborted or had ended. */
public class TransactionAbortedException extends ApiException {
    private static final long serialVersionUID = 1L;

    public TransactionAbortedException(String message) {
        super(message);
    }
}
