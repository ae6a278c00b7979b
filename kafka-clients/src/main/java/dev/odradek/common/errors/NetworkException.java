package dev.odradek.common.errors;

import org.jspecify.annotations.Nullable;

/** A broker could not be reached, or the connection to it broke. */
public class NetworkException extends InvalidMetadataException {
    private static final long serialVersionUID = 1L;

    public NetworkException(String message) {
        super(message);
    }

    public NetworkException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
