package dev.odradek.clients.producer;

import dev.odradek.common.Configurable;
import dev.odradek.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Sees, and may replace, each record that is sent. Set by {@code interceptor.classes}, and must be thread-safe. What it
 * throws is logged, and the send goes on.
 */
public interface ProducerInterceptor<K, V> extends Configurable, AutoCloseable {
    /** Runs on the sending thread, before serialization, with what the interceptor before it returned. */
    ProducerRecord<K, V> onSend(ProducerRecord<K, V> record);

    /** Runs once for each record, before its callback, and also when {@code send} throws. */
    default void onAcknowledgement(RecordMetadata metadata, @Nullable Exception exception) {}

    default void onAcknowledgement(RecordMetadata metadata, @Nullable Exception exception, Headers headers) {
        onAcknowledgement(metadata, exception);
    }

    @Override
    void close();
}
