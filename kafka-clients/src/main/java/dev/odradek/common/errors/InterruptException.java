package dev.odradek.common.errors;

import dev.odradek.common.KafkaException;

/** An unchecked {@link InterruptedException}. Creating one sets the thread's interrupt flag again. */
public class InterruptException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public InterruptException(InterruptedException cause) {
        super(cause);
        Thread.currentThread().interrupt();
    }
}
