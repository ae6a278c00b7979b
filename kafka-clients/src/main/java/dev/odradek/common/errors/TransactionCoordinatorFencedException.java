package dev.odradek.common.errors;

/** The partition has a marker from a later coordinator. */
public class TransactionCoordinatorFencedException extends ApiException {
    private static final long serialVersionUID = 1L;

    public TransactionCoordinatorFencedException(String message) {
        super(message);
    }
}
