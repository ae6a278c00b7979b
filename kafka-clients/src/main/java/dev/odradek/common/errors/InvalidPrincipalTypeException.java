package dev.odradek.common.errors;

/** A principal is not of the type User. */
public class InvalidPrincipalTypeException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidPrincipalTypeException(String message) {
        super(message);
    }
}
