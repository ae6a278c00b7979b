package dev.odradek.common.errors;

/** The change must wait until the moves under way have ended. */
public class ReassignmentInProgressException extends ApiException {
    private static final long serialVersionUID = 1L;

    public ReassignmentInProgressException(String message) {
        super(message);
    }
}
