package dev.odradek.common.errors;

import java.util.Set;

/** The client is not allowed to use the topics. */
public class TopicAuthorizationException extends AuthorizationException {
    private static final long serialVersionUID = 1L;

    private final String[] topics;

    public TopicAuthorizationException(String message, Set<String> unauthorizedTopics) {
        super(message);
        this.topics = unauthorizedTopics.toArray(String[]::new);
    }

    public TopicAuthorizationException(Set<String> unauthorizedTopics) {
        this("The ACLs do not allow this on the topics " + unauthorizedTopics, unauthorizedTopics);
    }

    public TopicAuthorizationException(String message) {
        this(message, Set.of());
    }

    /** Empty if they are not known. */
    public Set<String> unauthorizedTopics() {
        return Set.of(topics);
    }
}
