package dev.odradek.common.errors;

/** The consumer has no assignor in common with the rest of its group. */
public class InconsistentGroupProtocolException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InconsistentGroupProtocolException(String message) {
        super(message);
    }
}
