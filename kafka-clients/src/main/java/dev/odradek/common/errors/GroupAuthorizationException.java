package dev.odradek.common.errors;

/** The client is not allowed to use the group. */
public class GroupAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    public GroupAuthorizationException(String message) {
        super(message);
    }
}
