package dev.odradek.common.serialization;

import dev.odradek.common.header.Headers;
import java.io.Closeable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns keys or values into bytes. One that is named in a setting needs a public constructor without arguments. */
public interface Serializer<T> extends Closeable {
    /** Called once with all the client's settings, if the client created this serializer from its class name. */
    default void configure(Map<String, ?> configs, boolean isKey) {}

    byte @Nullable [] serialize(String topic, @Nullable T data);

    default byte @Nullable [] serialize(String topic, Headers headers, @Nullable T data) {
        return serialize(topic, data);
    }

    @Override
    default void close() {}
}
