package dev.odradek.common.errors;

/** The records were written, but to fewer replicas than {@code min.insync.replicas}. */
public class NotEnoughReplicasAfterAppendException extends RetriableException {
    private static final long serialVersionUID = 1L;

    public NotEnoughReplicasAfterAppendException(String message) {
        super(message);
    }
}
