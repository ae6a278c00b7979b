package dev.odradek.common.errors;

/** No topic has this id, as far as the broker knows. */
public class UnknownTopicIdException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public UnknownTopicIdException(String message) {
        super(message);
    }
}
