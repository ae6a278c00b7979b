package dev.odradek.common.errors;

/** The partition's first replica is not running or not in sync. */
public class PreferredLeaderNotAvailableException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public PreferredLeaderNotAvailableException(String message) {
        super(message);
    }
}
