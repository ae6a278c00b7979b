package dev.odradek.common.errors;

/** A transaction that is still open has sent an offset for this partition. */
public class UnstableOffsetCommitException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public UnstableOffsetCommitException(String message) {
        super(message);
    }
}
