package dev.odradek.common.errors;

/** The request names the same thing twice. */
public class DuplicateResourceException extends ApiException {
    private static final long serialVersionUID = 1L;

    public DuplicateResourceException(String message) {
        super(message);
    }
}
