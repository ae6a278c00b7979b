package dev.odradek.common.errors;

/** The request names something, such as a credential, that does not exist. */
public class ResourceNotFoundException extends ApiException {
    private static final long serialVersionUID = 1L;

    public ResourceNotFoundException(String message) {
        super(message);
    }
}
