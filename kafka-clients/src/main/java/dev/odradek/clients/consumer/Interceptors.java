package dev.odradek.clients.consumer;

import static java.util.Objects.requireNonNull;

import dev.odradek.clients.internal.ClientSettings;
import dev.odradek.common.TopicPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** A consumer's interceptors, in order. One that throws is passed over. */
final class Interceptors<K, V> {
    private final List<ConsumerInterceptor<K, V>> chain = new ArrayList<>();

    @SuppressWarnings("unchecked") // A class name says nothing of the types that it takes.
    Interceptors(ClientSettings settings) {
        settings.instantiateAll(ConsumerKeys.INTERCEPTOR_CLASSES, ConsumerInterceptor.class)
                .forEach(chain::add);
    }

    ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> read) {
        ConsumerRecords<K, V> records = read;
        for (ConsumerInterceptor<K, V> interceptor : chain) {
            try {
                records = requireNonNull(interceptor.onConsume(records), "onConsume returned null");
            } catch (RuntimeException e) {
                warn(interceptor, e);
            }
        }
        return records;
    }

    void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {
        tellEach(interceptor -> interceptor.onCommit(offsets));
    }

    void close() {
        tellEach(ConsumerInterceptor::close);
    }

    private void tellEach(java.util.function.Consumer<ConsumerInterceptor<K, V>> news) {
        for (ConsumerInterceptor<K, V> interceptor : chain) {
            try {
                news.accept(interceptor);
            } catch (RuntimeException e) {
                warn(interceptor, e);
            }
        }
    }

    private static void warn(Object interceptor, RuntimeException cause) {
        LoggerFactory.getLogger(KafkaConsumer.class)
                .warn("The interceptor {} failed", interceptor.getClass().getName(), cause);
    }
}
