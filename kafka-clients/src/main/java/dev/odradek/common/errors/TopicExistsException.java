package dev.odradek.common.errors;

/** A topic of this name already exists. */
public class TopicExistsException extends ApiException {
    private static final long serialVersionUID = 1L;

    public TopicExistsException(String message) {
        super(message);
    }
}
