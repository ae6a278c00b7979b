package dev.odradek.clients.producer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.header.Headers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The chain of a producer's interceptors, none of which can disturb a send or another interceptor. */
final class Interceptors<K, V> {
    private final List<ProducerInterceptor<K, V>> chain = new ArrayList<>();

    @SuppressWarnings("unchecked") // A class name says nothing of the types that it intercepts.
    Interceptors(ClientSettings settings) {
        settings.instantiateAll(ProducerKeys.INTERCEPTOR_CLASSES, ProducerInterceptor.class)
                .forEach(chain::add);
    }

    List<ProducerInterceptor<K, V>> all() {
        return chain;
    }

    ProducerRecord<K, V> onSend(ProducerRecord<K, V> record) {
        ProducerRecord<K, V> latest = record;
        for (ProducerInterceptor<K, V> interceptor : chain) {
            try {
                latest = requireNonNull(interceptor.onSend(latest), "onSend returned null");
            } catch (RuntimeException e) {
                report(interceptor, e);
            }
        }
        return latest;
    }

    /** A callback that tells the interceptors, and then {@code callback}. */
    Callback before(@Nullable Callback callback, Headers headers) {
        return (metadata, exception) -> {
            onAcknowledgement(metadata, exception, headers);
            if (callback != null) {
                callback.onCompletion(metadata, exception);
            }
        };
    }

    void onAcknowledgement(RecordMetadata metadata, @Nullable Exception exception, Headers headers) {
        for (ProducerInterceptor<K, V> interceptor : chain) {
            try {
                interceptor.onAcknowledgement(metadata, exception, headers);
            } catch (RuntimeException e) {
                report(interceptor, e);
            }
        }
    }

    private static void report(Object interceptor, RuntimeException failure) {
        LoggerFactory.getLogger(KafkaProducer.class)
                .warn("The interceptor {} threw", interceptor.getClass().getName(), failure);
    }
}
