package dev.odradek.common.errors;

/** The note in a commit is longer than the broker's {@code offset.metadata.max.bytes}. */
public class OffsetMetadataTooLarge extends ApiException {
    private static final long serialVersionUID = 1L;

    public OffsetMetadataTooLarge(String message) {
        super(message);
    }
}
