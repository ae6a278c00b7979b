package dev.odradek.clients.consumer;

import dev.odradek.common.KafkaException;

/** The group does not count this consumer as a member, so its partitions may belong to others. */
public class CommitFailedException extends KafkaException {
    private static final long serialVersionUID = 1L;

    public CommitFailedException() {
        this("Cannot commit: the group has gone on without this consumer");
    }

    public CommitFailedException(String message) {
        super(message);
    }
}
