package dev.odradek.clients.producer;

import org.jspecify.annotations.Nullable;

/**
 * Hears the outcome of one record. The callbacks of a partition run in the order of its records, on the producer's
 * network thread, so they must be quick.
 */
@FunctionalInterface
public interface Callback {
    /** After a failure, {@code metadata} has the topic and partition but no offset. */
    void onCompletion(RecordMetadata metadata, @Nullable Exception exception);
}
