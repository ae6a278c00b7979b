package dev.odradek.common.errors;

/** A later producer has this {@code transactional.id}, or the transaction timed out. Close this producer. */
public class ProducerFencedException extends ApiException {
    private static final long serialVersionUID = 1L;

    public ProducerFencedException(String message) {
        super(message);
    }
}
