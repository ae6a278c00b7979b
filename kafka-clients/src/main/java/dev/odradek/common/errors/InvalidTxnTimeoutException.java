package dev.odradek.common.errors;

/** {@code transaction.timeout.ms} is more than the brokers allow. */
public class InvalidTxnTimeoutException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidTxnTimeoutException(String message) {
        super(message);
    }
}
