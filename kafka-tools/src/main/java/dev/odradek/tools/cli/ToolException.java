package dev.odradek.tools.cli;

/** A reason why a command cannot go on. Its message is all that the user sees, so it names the cause and the remedy. */
public final class ToolException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ToolException(String message) {
        super(message);
    }

    public ToolException(String message, Throwable cause) {
        super(message, cause);
    }
}
