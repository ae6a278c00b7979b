package dev.odradek.common.errors;

/** The client is not allowed to use the topic. */
public class TopicAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    public TopicAuthorizationException(String message) {
        super(message);
    }
}
