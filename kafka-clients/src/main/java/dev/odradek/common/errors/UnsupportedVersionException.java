package dev.odradek.common.errors;

/** The broker is too old, or too new, for this call. */
public class UnsupportedVersionException extends ApiException {
    private static final long serialVersionUID = 1L;

    public UnsupportedVersionException(String message) {
        super(message);
    }
}
