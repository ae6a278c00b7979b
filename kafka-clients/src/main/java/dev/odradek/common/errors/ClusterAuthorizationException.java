package dev.odradek.common.errors;

/** The client is not allowed to do this to the cluster. */
public class ClusterAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    public ClusterAuthorizationException(String message) {
        super(message);
    }
}
