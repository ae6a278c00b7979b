package dev.odradek.common.errors;

/** The path is none of the broker's log directories. */
public class LogDirNotFoundException extends ApiException {
    private static final long serialVersionUID = 1L;

    public LogDirNotFoundException(String message) {
        super(message);
    }
}
