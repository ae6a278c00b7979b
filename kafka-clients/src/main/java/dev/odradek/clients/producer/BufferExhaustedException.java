package dev.odradek.clients.producer;

import dev.odradek.common.errors.TimeoutException;

/** {@code buffer.memory} stayed used up for {@code max.block.ms}. */
public class BufferExhaustedException extends TimeoutException {
    private static final long serialVersionUID = 1L;

    public BufferExhaustedException(String message) {
        super(message);
    }
}
