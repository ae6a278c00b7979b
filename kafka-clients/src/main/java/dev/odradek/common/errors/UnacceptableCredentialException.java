package dev.odradek.common.errors;

/** A credential has no name, no password, or too few or too many iterations. */
public class UnacceptableCredentialException extends ApiException {
    private static final long serialVersionUID = 1L;

    public UnacceptableCredentialException(String message) {
        super(message);
    }
}
