package dev.odradek.common.errors;

/** A record exceeds a size limit of the producer, the topic or the broker. */
public class RecordTooLargeException extends ApiException {
    private static final long serialVersionUID = 1L;

    public RecordTooLargeException(String message) {
        super(message);
    }
}
