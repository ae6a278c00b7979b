package dev.odradek.common.errors;

/** The broker failed in a way that has no code of its own. */
public class UnknownServerException extends ApiException {
    private static final long serialVersionUID = 1L;

    public UnknownServerException(String message) {
        super(message);
    }
}
