package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** The client's picture of the cluster may be out of date. */
public class InvalidMetadataException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public InvalidMetadataException(String message) {
        super(message);
    }

    public InvalidMetadataException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
