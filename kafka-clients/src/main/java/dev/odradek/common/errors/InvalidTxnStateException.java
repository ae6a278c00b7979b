package dev.odradek.common.errors;

/** The coordinator does not have the transaction in a state that allows this. */
public class InvalidTxnStateException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidTxnStateException(String message) {
        super(message);
    }
}
