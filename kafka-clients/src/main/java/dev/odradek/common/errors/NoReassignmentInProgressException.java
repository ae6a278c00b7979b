package dev.odradek.common.errors;

/** The partition has no move to cancel. */
public class NoReassignmentInProgressException extends ApiException {
    private static final long serialVersionUID = 1L;

    public NoReassignmentInProgressException(String message) {
        super(message);
    }
}
