package dev.odradek.common.errors;

/** The offset is outside the partition. */
public class OffsetOutOfRangeException extends ApiException {
    private static final long serialVersionUID = 1L;

    public OffsetOutOfRangeException(String message) {
        super(message);
    }
}
