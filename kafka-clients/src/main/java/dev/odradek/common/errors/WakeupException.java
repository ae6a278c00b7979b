package dev.odradek.common.errors;

import dev.odradek.common.KafkaException;

/** Another thread called {@code wakeup()} on the consumer. */
public class WakeupException extends KafkaException {
    private static final long serialVersionUID = 1L;
}
