package dev.odradek.common.errors;

/** The name is not a legal topic name, or clients may not write to the topic. */
public class InvalidTopicException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidTopicException(String message) {
        super(message);
    }
}
