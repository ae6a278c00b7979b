package dev.odradek.protocol;

import dev.odradek.common.KafkaException;

/** Bytes that are not the message they should be. Nothing after them on the same connection can be trusted. */
public final class MalformedMessageException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public MalformedMessageException(String message) {
        super(message);
    }
}
