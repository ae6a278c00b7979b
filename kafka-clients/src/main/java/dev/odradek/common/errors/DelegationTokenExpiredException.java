package dev.odradek.common.errors;

/** The delegation token has expired, and cannot be renewed. */
public class DelegationTokenExpiredException extends ApiException {
    private static final long serialVersionUID = 1L;

    public DelegationTokenExpiredException(String message) {
        super(message);
    }
}
