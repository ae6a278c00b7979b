package dev.odradek.server.transaction;

import dev.odradek.protocol.ErrorCode;

/** The outcome of a {@link Command}. Without an error, {@code producer} is the one that holds the transactional id. */
record Reply(ErrorCode error, Producer producer) {
    /** Not for clients: repeat the {@link Command.Init} with an unused producer id. */
    static final Reply NEEDS_PRODUCER_ID = refusal(ErrorCode.UNKNOWN_PRODUCER_ID);

    static Reply refusal(ErrorCode error) {
        return new Reply(error, Producer.NONE);
    }
}
