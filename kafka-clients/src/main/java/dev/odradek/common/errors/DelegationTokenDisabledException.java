package dev.odradek.common.errors;

/** The brokers have no secret from which to make delegation tokens. */
public class DelegationTokenDisabledException extends ApiException {
    private static final long serialVersionUID = 1L;

    public DelegationTokenDisabledException(String message) {
        super(message);
    }
}
