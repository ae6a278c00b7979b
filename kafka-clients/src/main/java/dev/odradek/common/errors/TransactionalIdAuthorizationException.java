package dev.odradek.common.errors;

/** The client may not use this {@code transactional.id}. */
public class TransactionalIdAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    public TransactionalIdAuthorizationException(String message) {
        super(message);
    }
}
