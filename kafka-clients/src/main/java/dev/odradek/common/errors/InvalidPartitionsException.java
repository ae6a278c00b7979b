package dev.odradek.common.errors;

/** The number of partitions is not acceptable. */
public class InvalidPartitionsException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidPartitionsException(String message) {
        super(message);
    }
}
