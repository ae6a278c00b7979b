package dev.odradek.common.errors;

/** No delegation token has this HMAC. */
public class DelegationTokenNotFoundException extends ApiException {
    private static final long serialVersionUID = 1L;

    public DelegationTokenNotFoundException(String message) {
        super(message);
    }
}
