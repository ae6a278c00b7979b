package dev.odradek.common.errors;

/** A batch is larger than a segment of the topic. */
public class RecordBatchTooLargeException extends ApiException {
    private static final long serialVersionUID = 1L;

    public RecordBatchTooLargeException(String message) {
        super(message);
    }
}
