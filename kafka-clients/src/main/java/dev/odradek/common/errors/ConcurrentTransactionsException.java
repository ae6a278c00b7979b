package dev.odradek.common.errors;

/** The coordinator is still ending the previous transaction. */
public class ConcurrentTransactionsException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public ConcurrentTransactionsException(String message) {
        super(message);
    }
}
