package dev.odradek.common.errors;

/** The caller may not have delegation tokens made for this owner. */
public class DelegationTokenAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    public DelegationTokenAuthorizationException(String message) {
        super(message);
    }
}
