package dev.odradek.server.support;

/** A reason why the broker cannot run. Its message is all that the user sees, so it names the cause and the remedy. */
public final class StartupException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public StartupException(String message) {
        super(message);
    }

    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
