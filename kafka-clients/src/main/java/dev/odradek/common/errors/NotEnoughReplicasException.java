package dev.odradek.common.errors;

/** Fewer replicas are in sync than {@code min.insync.replicas}, so nothing was written. */
public class NotEnoughReplicasException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public NotEnoughReplicasException(String message) {
        super(message);
    }
}
