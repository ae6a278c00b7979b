package dev.odradek.clients.consumer;

import dev.odradek.common.Configurable;
import dev.odradek.common.TopicPartition;
import java.util.Map;

/** Sees what a consumer reads and commits. Name the class in {@code interceptor.classes}. What it throws is logged. */
public interface ConsumerInterceptor<K, V> extends Configurable, AutoCloseable {
    /** What this returns goes to the next interceptor, and from the last to the application. */
    ConsumerRecords<K, V> onConsume(ConsumerRecords<K, V> records);

    /** Runs after a commit has succeeded. */
    void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets);

    @Override
    void close();
}
