package dev.odradek.common.errors;

/** The partition already has the leader that the election would give it. */
public class ElectionNotNeededException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public ElectionNotNeededException(String message) {
        super(message);
    }
}
