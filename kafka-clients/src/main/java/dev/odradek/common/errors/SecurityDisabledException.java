package dev.odradek.common.errors;

/** The cluster has no authorizer, and so no ACLs. */
public class SecurityDisabledException extends ApiException {
    private static final long serialVersionUID = 1L;

    public SecurityDisabledException(String message) {
        super(message);
    }
}
