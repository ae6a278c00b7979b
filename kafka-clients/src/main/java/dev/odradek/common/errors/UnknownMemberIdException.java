package dev.odradek.common.errors;

/** The group has no such member, or has members and takes commits only from them. */
public class UnknownMemberIdException extends ApiException {
    private static final long serialVersionUID = 1L;

    public UnknownMemberIdException(String message) {
        super(message);
    }
}
