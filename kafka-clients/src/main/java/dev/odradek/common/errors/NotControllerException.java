package dev.odradek.common.errors;

/** The broker is not the controller. */
public class NotControllerException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public NotControllerException(String message) {
        super(message);
    }
}
