package dev.odradek.common.errors;

/** The partition has no leader at the moment. */
public class LeaderNotAvailableException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public LeaderNotAvailableException(String message) {
        super(message);
    }
}
