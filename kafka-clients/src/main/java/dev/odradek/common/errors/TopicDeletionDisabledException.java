package dev.odradek.common.errors;

/** The cluster runs with {@code delete.topic.enable=false}. */
public class TopicDeletionDisabledException extends ApiException {
    private static final long serialVersionUID = 1L;

    public TopicDeletionDisabledException(String message) {
        super(message);
    }
}
