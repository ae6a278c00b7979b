package dev.odradek.server.login;

/** Ends a login. The client is told the message, which must not show whether a user exists. */
final class LoginRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String detail;

    LoginRefusedException(String message) {
        this(message, message);
    }

    /** {@code detail} is for the broker's log alone. It may hold a client's text, and never a secret. */
    LoginRefusedException(String message, String detail) {
        super(message, null, false, false);
        this.detail = detail;
    }

    String detail() {
        return detail;
    }
}
