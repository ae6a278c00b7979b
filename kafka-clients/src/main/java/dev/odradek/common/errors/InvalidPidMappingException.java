package dev.odradek.common.errors;

/** The coordinator has forgotten a producer that was idle. Abort the transaction, and go on. */
public class InvalidPidMappingException extends ApiException {
    private static final long serialVersionUID = 1L;

    public InvalidPidMappingException(String message) {
        super(message);
    }
}
