package dev.odradek.common.errors;

/** A later consumer with the same {@code group.instance.id} has taken this one's place. Close this one. */
public class FencedInstanceIdException extends ApiException {
    private static final long serialVersionUID = 1L;

    public FencedInstanceIdException(String message) {
        super(message);
    }
}
