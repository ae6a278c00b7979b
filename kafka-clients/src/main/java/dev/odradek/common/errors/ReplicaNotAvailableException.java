package dev.odradek.common.errors;

/** The broker does not have this replica, or not yet. */
public class ReplicaNotAvailableException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public ReplicaNotAvailableException(String message) {
        super(message);
    }
}
